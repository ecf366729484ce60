group: b.c
ops: [{name: Second}]
