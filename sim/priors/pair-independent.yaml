format: 1
description: Two unrelated columns
base: pair-linear
graphs: empty
