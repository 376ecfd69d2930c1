package symbols

import (
	"testing"

	"proflens/engine/internal/symbols/symtab"
)

func TestPerfsNamesMatchTheirSymbols(t *testing.T) {
	for _, c := range []struct {
		printed, symbol string
		want            bool
	}{
		{"spin", "spin", true},
		{"spin", "spin.cold", false},
		{"acme::walk", "_ZN4acme4walkEl", true},
		{"acme::walk(long)", "_ZN4acme4walkEl", true},
		{"other::walk", "_ZN4acme4walkEl", false},
		{"std::vector<int, std::allocator<int> >::~vector", "_ZNSt6vectorIiSaIiEED2Ev", true},
		{"acme::Key::operator()", "_ZN4acme3KeyclEv", true},
		{"(anonymous namespace)::hide", "_ZN12_GLOBAL__N_14hideEv", true},
		{"app::run", "_ZN3app3run17h0123456789abcdefE", true},
	} {
		if got := isCalled(c.printed)(symtab.Symbol{Name: c.symbol}); got != c.want {
			t.Errorf("%s for %s is %v", c.printed, c.symbol, got)
		}
	}
}
