instruction: Make the files.
test: sh check.sh $PAWL_UNIT
units:
  a: { requirement: Make a.one and a.two. }
  b: { requirement: Make b.one and b.two., needs: [a] }
