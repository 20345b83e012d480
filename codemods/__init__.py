"""One file for each rule. `numbafix.rule.all_rules` finds them."""
