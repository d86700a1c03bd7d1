from vidglean.cli import main

main()
