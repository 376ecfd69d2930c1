package rename

import (
	"cmp"
	"slices"
	"strings"

	"proflens/engine/internal/support/namesake"
)

// A scriptFunction is a function in one file.
type scriptFunction struct {
	// name is the name that its side shows. tail is the end of the file's path that an importer added to the name, if any.
	name, tail, file string
}

// Namesakes maps the base side's names of JavaScript and Python functions to the new side's.
//
// An importer tells functions of the same name (namesakes) apart by adding the end of their
// file's path, as in "f (a.js)". Whether it has to depends on which other functions were
// sampled, so one function can get a different name on each side.
func Namesakes(base, changed Side) map[string]string {
	if !slices.ContainsFunc(base.Names.Texts, mayHaveFile) && !slices.ContainsFunc(changed.Names.Texts, mayHaveFile) {
		return nil
	}
	groups := byBareName([2]Side{base, changed})
	// If two pairs have the same change of path prefix, the whole program has moved to another folder.
	pairs, moves := map[string][][2]scriptFunction{}, map[[2]string]int{}
	for bare, functions := range groups {
		pairs[bare] = pairByPath(*functions)
		for _, p := range pairs[bare] {
			moves[differingPrefixes(p)]++
		}
	}
	found := map[string]string{}
	for bare, functions := range groups {
		same := slices.DeleteFunc(pairs[bare], func(p [2]scriptFunction) bool { return !tailsAgree(p) && moves[differingPrefixes(p)] < 2 })
		renameNamesakes(found, bare, functions[0], same)
	}
	return found
}

// byBareName groups the functions of both sides by their name without the added file. It
// normalizes paths to forward slashes.
func byBareName(sides [2]Side) map[string]*[2][]scriptFunction {
	groups := map[string]*[2][]scriptFunction{}
	for side, s := range sides {
		seen := map[scriptFunction]bool{}
		for function, entry := range s.Names.Of {
			name, file := s.Names.Texts[entry], s.Index.String(s.Index.Functions[function].File)
			bare, tail := namesake.Split(name, file)
			if f := (scriptFunction{name, withSlashes(tail), withSlashes(file)}); !seen[f] {
				seen[f] = true
				if groups[bare] == nil {
					groups[bare] = &[2][]scriptFunction{}
				}
				groups[bare][side] = append(groups[bare][side], f)
			}
		}
	}
	return groups
}

// mayHaveFile is a quick filter for names with an added file, so that profiles of other languages skip the search.
func mayHaveFile(name string) bool {
	inside, closed := strings.CutSuffix(name, ")")
	if !closed {
		return false
	}
	open := strings.LastIndex(inside, " (")
	return open > 0 && namesake.IsScript(inside[open+len(" ("):]) || strings.HasPrefix(name, "(anonymous ") && strings.ContainsAny(name, `/\`)
}

func withSlashes(file string) string { return strings.ReplaceAll(file, `\`, "/") }

// pairByPath pairs a base function with a new one if they are the only two unpaired
// functions whose paths have some suffix. It tries the longest suffixes first.
func pairByPath(functions [2][]scriptFunction) (pairs [][2]scriptFunction) {
	byTail := map[string]*[2][]scriptFunction{}
	var tails []string
	for side, list := range functions {
		for _, f := range list {
			for _, tail := range namesake.Tails(f.file) {
				if byTail[tail] == nil {
					byTail[tail], tails = &[2][]scriptFunction{}, append(tails, tail)
				}
				byTail[tail][side] = append(byTail[tail][side], f)
			}
		}
	}
	slices.SortStableFunc(tails, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	paired := [2]map[scriptFunction]bool{{}, {}}
	for _, tail := range tails {
		var left [2][]scriptFunction
		for side, list := range byTail[tail] {
			left[side] = slices.DeleteFunc(list, func(f scriptFunction) bool { return paired[side][f] })
		}
		if len(left[0]) == 1 && len(left[1]) == 1 {
			paired[0][left[0][0]], paired[1][left[1][0]] = true, true
			pairs = append(pairs, [2]scriptFunction{left[0][0], left[1][0]})
		}
	}
	return pairs
}

// differingPrefixes returns what is left of a pair's paths without their longest common suffix.
func differingPrefixes(p [2]scriptFunction) [2]string {
	for _, tail := range slices.Backward(namesake.Tails(p[0].file)) {
		if endsIn(p[1].file, tail) {
			return [2]string{strings.TrimSuffix(p[0].file, tail), strings.TrimSuffix(p[1].file, tail)}
		}
	}
	return [2]string{p[0].file, p[1].file}
}

// tailsAgree reports whether each function's path ends in the tail that was added to the other's name.
func tailsAgree(p [2]scriptFunction) bool {
	return endsIn(p[0].file, p[1].tail) && endsIn(p[1].file, p[0].tail)
}

func endsIn(file, tail string) bool {
	return tail == "" || file == tail || strings.HasSuffix(file, "/"+tail)
}

// renameNamesakes adds to found the new names of the base side's functions that share one bare name.
func renameNamesakes(found map[string]string, bare string, base []scriptFunction, pairs [][2]scriptFunction) {
	files := map[string]int{}
	for _, f := range base {
		files[f.name]++
	}
	matched, taken := map[string]bool{}, map[string]bool{}
	for _, p := range pairs {
		// In a pprof file, one name can cover functions of several files. Renaming it would rename
		// them all, so it is left alone.
		if from, to := p[0].name, p[1].name; files[from] == 1 {
			matched[from], taken[to] = true, true
			if from != to {
				found[from] = to
			}
		}
	}
	// If a renamed function takes the name of one that only the base side has, the latter gets
	// its file added to keep them apart.
	for _, f := range base {
		if taken[f.name] && !matched[f.name] {
			found[f.name] = namesake.Join(bare, cmp.Or(f.file, "no file"))
		}
	}
}
