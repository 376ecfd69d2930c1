package rename

import (
	"path"
	"slices"
	"strings"

	"proflens/engine/internal/query/owners"
	"proflens/internal/lazy"
)

// splitPackage cuts a name such as "example.com/shop/cart.(*Cart).Add" after its import path.
// The path is empty unless the name has an import path that contains a slash.
func splitPackage(name string) (importPath, symbol string) {
	if !strings.Contains(name, "/") {
		return "", name
	}
	end := strings.IndexAny(name, "([< ") // type arguments hold paths too
	if end < 0 {
		end = len(name)
	}
	slash := strings.LastIndexByte(name[:end], '/')
	dot := strings.IndexByte(name[slash+1:end], '.')
	if slash < 0 || dot < 0 {
		return "", name
	}
	return name[:slash+1+dot], name[slash+1+dot:]
}

// majorVersion matches the version suffix of a module path: "/v2", or gopkg.in's ".v2", whose dot is escaped in Go symbols.
var majorVersion = lazy.Regexp(`(/|%2e)v\d+$`)

// matchMovedPackages maps the functions of each package that only the base side has to the
// functions of the same name in its successor. The successor is a package that only the new
// side has, whose path has the same last element apart from a version, and which shares at
// least half of the smaller package's functions. The match must be unique in both directions.
func matchMovedPackages(base, changed []string) map[string]string {
	var symbols [2]map[string][]string // by import path
	for side, all := range [][]string{base, changed} {
		symbols[side] = map[string][]string{}
		for _, name := range all {
			if importPath, symbol := splitPackage(name); importPath != "" {
				symbols[side][importPath] = append(symbols[side][importPath], symbol)
			}
		}
	}
	var oneSided [2]map[string][]string // import paths, by the package's name
	for side := range symbols {
		oneSided[side] = map[string][]string{}
		for importPath, own := range symbols[side] {
			// The standard library does not move: two of its packages with one name are different code.
			if symbols[1-side][importPath] == nil && !owners.IsUnmistakablyGoStandard(importPath+own[0]) {
				name := path.Base(majorVersion().ReplaceAllString(importPath, ""))
				oneSided[side][name] = append(oneSided[side][name], importPath)
				slices.Sort(own)
			}
		}
	}
	found := map[string]string{}
	for name, gone := range oneSided[0] {
		var pairs [][2]string
		for _, from := range gone {
			for _, to := range oneSided[1][name] {
				if a, b := symbols[0][from], symbols[1][to]; 2*len(commonSymbols(a, b)) >= min(len(a), len(b)) {
					pairs = append(pairs, [2]string{from, to})
				}
			}
		}
		for _, p := range pairs {
			if !slices.ContainsFunc(pairs, func(q [2]string) bool { return (p[0] == q[0]) != (p[1] == q[1]) }) {
				for _, symbol := range commonSymbols(symbols[0][p[0]], symbols[1][p[1]]) {
					found[p[0]+symbol] = p[1] + symbol
				}
			}
		}
	}
	return found
}

// commonSymbols returns the symbols that two sorted lists have in common.
func commonSymbols(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(symbol string) bool {
		_, found := slices.BinarySearch(b, symbol)
		return !found
	})
}
