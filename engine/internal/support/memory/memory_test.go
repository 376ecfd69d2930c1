package memory

import "testing"

func TestWhatFits(t *testing.T) {
	const mb = 1 << 20
	resident, addresses := bound{left: 200 * mb}, bound{left: 200 * mb, addresses: true}
	for _, c := range []struct {
		why   string
		bound bound
		need  need
		heap  heap
		want  bool
	}{
		{"a block with room around it", resident, need{100 * mb, 100 * mb}, heap{}, true},
		{"a block that leaves nothing", resident, need{190 * mb, 190 * mb}, heap{}, false},
		{"the same in a heap with free pages", resident, need{190 * mb, 190 * mb}, heap{free: 100 * mb}, true},
		{"pages that are not written yet", resident, need{900 * mb, 100 * mb}, heap{}, true},
		{"the same where addresses count", addresses, need{900 * mb, 100 * mb}, heap{}, false},
		{"a large profile's room for its reports", resident, need{}, heap{used: 2000 * mb}, false},
		{"the addresses of a refused load", bound{addresses: true}, need{100 * mb, 0}, heap{released: 800 * mb}, true},
		{"which lie in pieces", bound{addresses: true}, need{600 * mb, 0}, heap{released: 800 * mb}, false},
	} {
		if _, spare := tightest([]bound{{left: 1 << 50}, c.bound}, c.need, c.heap); (spare >= 0) != c.want {
			t.Errorf("%s has %d MB to spare", c.why, spare/mb)
		}
	}
}
