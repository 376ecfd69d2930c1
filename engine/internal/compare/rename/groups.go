package rename

// Groups maps the packages, or the modules, that only the base side has to their successors, given the functions
// in each. Those that are named after a file, a folder or a binary change their names from one checkout to the next.
// A successor is only on the new side, and has at least half of the smaller one's functions. The match must be unique in both directions.
func Groups(base, changed map[string][]string) map[string]string {
	holders := map[string][]string{} // by function
	for group, functions := range changed {
		if base[group] == nil {
			for _, function := range functions {
				holders[function] = append(holders[function], group)
			}
		}
	}
	successors, predecessors := map[string][]string{}, map[string]int{}
	for group, functions := range base {
		if changed[group] != nil {
			continue
		}
		shared := map[string]int{}
		for _, function := range functions {
			// A name that many have, such as (anonymous), says nothing.
			if others := holders[function]; len(others) == 1 {
				shared[others[0]]++
			}
		}
		for other, count := range shared {
			if 2*count >= min(len(functions), len(changed[other])) {
				successors[group] = append(successors[group], other)
				predecessors[other]++
			}
		}
	}
	found := map[string]string{}
	for group, others := range successors {
		if len(others) == 1 && predecessors[others[0]] == 1 {
			found[group] = others[0]
		}
	}
	return found
}
