from vidglean.primitives.component_tree import *
from vidglean.primitives.mser import *
from vidglean.primitives.part_index import *
from vidglean.primitives.connectivity import *
from vidglean.primitives.cooccurrence import *
