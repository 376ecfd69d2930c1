package rename

import (
	"maps"
	"path"
)

// Files maps the files that only the base side has to those of the same name in another folder, as in a second checkout
// or another version of a module. A file with another name is left alone, since its line numbers have nothing in common.
func Files(base, changed map[string][]string) map[string]string {
	found := Groups(base, changed)
	maps.DeleteFunc(found, func(from, to string) bool { return path.Base(withSlashes(from)) != path.Base(withSlashes(to)) })
	return found
}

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
