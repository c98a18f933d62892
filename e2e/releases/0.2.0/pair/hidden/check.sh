echo 1..2
for test in one two; do if [ -e "$1.$test" ]; then echo "ok - $test"; else echo "not ok - $test"; fi; done
