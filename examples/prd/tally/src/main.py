import sys
from collections import Counter
from pathlib import Path

from tally import dollars, parse_amount, read_expenses


def totals(expenses):
    sums = Counter()
    for category, cents in expenses:
        sums[category] += cents
    return ["category,total"] + [f"{category},{dollars(sums[category])}" for category in sorted(sums)]


def largest(expenses):
    category, cents = max(expenses)
    return [f"{category} {dollars(cents)}"]


def menu():
    total = 0
    while True:
        print("1) Add  2) Total  0) Quit")
        choice = input("Choice: ")
        if choice == "0":
            return print("Bye")
        if choice == "1":
            total += parse_amount(input("Amount: "))
        if choice == "2":
            print(f"Total: {dollars(total)}")


if __name__ == "__main__":
    if len(sys.argv) == 1:
        menu()
    else:
        name, source, out = sys.argv[1:]
        report = {"totals": totals, "largest": largest}[name]
        Path(out).write_text("\n".join(report(read_expenses(source))) + "\n")
