// Package rename finds the code that two profiles hold under different names.
//
// A wrong match would merge two functions that users see apart in pprof, so a
// name is matched only when nothing else on either side could be meant.
package rename

import (
	"maps"
	"path"
	"slices"
	"strings"

	"proflens/engine/internal/query/names"
	"proflens/engine/internal/query/owners"
	"proflens/engine/internal/store/index"
)

// A Side is a profile and what its functions are called.
type Side struct {
	Index *index.Index
	Names names.Table
}

// Functions maps names of the base side to those that the same code has on the new side.
func Functions(base, changed Side) (map[string]string, error) {
	found, err := matchGeneratedNames(base, changed)
	if err != nil {
		return nil, err
	}
	maps.Copy(found, matchMovedPackages(base.Names.Texts, changed.Names.Texts))
	maps.Copy(found, Namesakes(base, changed))
	return found, nil
}

// matchGeneratedNames matches the names that differ only in parts that a compiler or a runtime generated.
func matchGeneratedNames(base, changed Side) (map[string]string, error) {
	sides := [2]Side{base, changed}
	var normalized [2][]string // indexed by entry of Names.Texts
	groups := map[string]*[2][]uint32{}
	for i, s := range sides {
		var err error
		normalized[i], err = names.Each(s.Names, normalizedName)
		if err != nil {
			return nil, err
		}
		for _, key := range normalized[i] {
			if key != "" {
				groups[key] = &[2][]uint32{}
			}
		}
	}
	if len(groups) == 0 {
		return map[string]string{}, nil
	}
	for i, s := range sides {
		for function, entry := range s.Names.Of {
			key := normalized[i][entry]
			if key == "" {
				key = s.Names.Texts[entry]
			}
			if k := groups[key]; k != nil {
				k[i] = append(k[i], uint32(function))
			}
		}
	}
	m := matcher{sides: sides, sameBuild: sameBuild(base.Index, changed.Index), found: map[string]string{}}
	for _, k := range groups {
		m.match(*k)
	}
	return m.found, nil
}

// normalizedName returns a name without its generated parts, or "" if it has none.
func normalizedName(name string) string {
	if mayHaveGeneratedPart(name) {
		if key := apply(closureNumberRules, apply(buildSpecificRules, name)); key != name {
			return key
		}
	}
	return ""
}

type matcher struct {
	sides     [2]Side
	sameBuild bool
	found     map[string]string
}

// match pairs up the functions of a group, which all have the same normalized name.
func (m matcher) match(group [2][]uint32) {
	if m.pair(group) {
		return
	}
	// The group is ambiguous, as with several closures of one function. Those with equal numbers can still be paired.
	byNumber := map[string][2][]uint32{}
	for i, functions := range group {
		for _, f := range functions {
			key := apply(buildSpecificRules, m.sides[i].Names.Text(f))
			subgroup := byNumber[key]
			subgroup[i] = append(subgroup[i], f)
			byNumber[key] = subgroup
		}
	}
	for _, subgroup := range byNumber {
		m.pair(subgroup)
	}
}

// pair reports whether a group has exactly one name on each side. If so, and they are the same code, it records the match.
func (m matcher) pair(group [2][]uint32) bool {
	var name, file [2]string
	for i, functions := range group {
		if len(functions) == 0 {
			return false
		}
		s := m.sides[i]
		name[i], file[i] = s.Names.Text(functions[0]), s.Index.String(s.Index.Functions[functions[0]].File)
		if slices.ContainsFunc(functions, func(f uint32) bool { return s.Names.Text(f) != name[i] }) {
			return false
		}
	}
	if name[0] == name[1] {
		return true
	}
	// Closure numbers are stable within one build and in a standard library, so there a different number
	// means a different closure. Java's lambdas are the exception, because they are numbered at run time.
	hasOtherNumber := apply(buildSpecificRules, name[0]) != apply(buildSpecificRules, name[1])
	stableNumbers := m.sameBuild || hasOtherNumber && (file[0] == "" || strings.HasSuffix(file[0], ".go")) && owners.IsGoStandard(name[0])
	otherFile := file[0] != "" && file[1] != "" && path.Base(file[0]) != path.Base(file[1])
	if !otherFile && (!stableNumbers || strings.Contains(name[0], "$$Lambda")) {
		m.found[name[0]] = name[1]
	}
	return true
}

func sameBuild(a, b *index.Index) bool {
	if len(a.Mappings) == 0 || len(b.Mappings) == 0 {
		return false
	}
	id := a.String(a.Mappings[0].BuildID)
	return id != "" && id == b.String(b.Mappings[0].BuildID)
}
