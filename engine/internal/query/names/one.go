package names

import "proflens/model"

// Demangled returns a symbol of a binary as a profile's function of that name would show.
func Demangled(symbol string, mode model.Demangle) string {
	if mode == model.DemangleNone {
		return symbol
	}
	return demangled(symbol, mode)
}
