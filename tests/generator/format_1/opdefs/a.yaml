group: a
ops: [{name: First}]
