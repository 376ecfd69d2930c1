package names

import (
	"strings"
	"testing"

	"github.com/ianlancetaylor/demangle"

	"proflens/model"
)

func TestDemangled(t *testing.T) {
	// Each turn doubles the expansion: f(pair<X, X>), where X is the pair before.
	exponential := "_Z1f1AIiiE"
	for _, previous := range "0123456789ABCDEFGHIJKLMNOPQRS" {
		exponential += "S_IS" + string(previous) + "_S" + string(previous) + "_E"
	}
	if got := demangled(exponential, model.DemangleFull); len(got) > maxLength || !strings.HasPrefix(got, "f(A<int, int>") {
		t.Errorf("an exponential name gives %d bytes: %.40s", len(got), got)
	}
	for mangled, want := range map[string]string{
		"_ZN2ns1fIlEEvi":                                             "ns::f",
		"__ZN2ns1fIlEEvi":                                            "ns::f",
		"_ZN2ns1fIlEEvi@plt":                                         "ns::f",
		"_ZN4core3fmt5write17h0123456789abcdefE":                     "core::fmt::write",
		"_RINvCs1234_5crate1fhE":                                     "crate::f",
		"_RNvMCs1_5crateINtCs1_5crate6ResulthE6expect":               "<crate::Result>::expect",
		"_RNvYDINtCs1_5crate2FnhEp6OutputlEL_NtCs1_5crate4Once4call": "<dyn crate::Fn<Output = i32> as crate::Once>::call",
		"?f@@YAXH@Z":                                                 "?f@@YAXH@Z",
		"_Znot":                                                      "_Znot",
		"_start":                                                     "_start",
		"std::vector<int>::push_back(int)":                           "std::vector<int>::push_back(int)",
	} {
		if got := demangled(mangled, model.DemangleDefault); got != want {
			t.Errorf("%s gives %s, want %s", mangled, got, want)
		}
	}
}

// FuzzNestedName holds the short cut against the library, wherever that reads a name.
func FuzzNestedName(f *testing.F) {
	for _, symbol := range []string{
		"_ZN2ns1fEv", "_ZNK2ns3MapIiE4findEi", "_ZNSt6vectorIiSaIiEE9push_backERKi", "_ZN1a1bILb1ELin5EPFvNS_1cEEJS1_iEE1dIS0_EEvT_.cold",
	} {
		if _, ok := nestedName(symbol); !ok {
			f.Errorf("%s is left to the library", symbol)
		}
		f.Add(symbol)
	}
	f.Add("_ZN1aC2Ev")
	f.Add("_ZN12_GLOBAL__N_11fB5cxx11Ev")
	f.Fuzz(func(t *testing.T, symbol string) {
		got, ok := nestedName(symbol)
		if !ok || len(symbol) > 200 {
			return
		}
		if want, err := demangle.ToString(symbol, demangleOptions(model.DemangleDefault)...); err == nil && got != want {
			t.Errorf("%s gives %s, and the library %s", symbol, got, want)
		}
	})
}

func TestShort(t *testing.T) {
	for long, want := range map[string]string{
		"void ns::f<long>(int) const":                     "ns::f",
		"std::map<int, std::pair<a, b> >::find(int)":      "std::map::find",
		"(anonymous namespace)::run(void (*)(int))":       "(anonymous namespace)::run",
		"int (anonymous namespace)::f<int>(int)":          "(anonymous namespace)::f",
		"Less<int>::operator()(int, int) const":           "Less::operator()",
		"ns::operator<<(std::ostream&, X<int> const&)":    "ns::operator<<",
		"Ptr<T>::operator->() const":                      "Ptr::operator->",
		"operator new[](unsigned long)":                   "operator new[]",
		"pkg.(*Set[go.shape.[]int]).Add":                  "pkg.(*Set).Add",
		"slices.Sort[go.shape.struct { a/b.C int }]":      "slices.Sort",
		"core::ptr::drop_in_place::<Box<dyn Fn() -> u8>>": "core::ptr::drop_in_place",
		"<Vec<T> as Debug>::fmt":                          "<Vec as Debug>::fmt",
	} {
		if got := Short(long); got != want {
			t.Errorf("%s gives %s, want %s", long, got, want)
		}
	}
	for _, name := range []string{
		"<module>", "<T as Debug>::fmt", "Foo.<init>", "net/http.(*conn).serve", "[server]", "-[NSView draw:]", "f (file.py:12)",
		"a<b", "x::<impl Add for u8>::add", "(no stack)", "<", "byte[]", "main.<locals>.inner",
	} {
		if got := Short(name); got != name {
			t.Errorf("%s gives %s, want it unchanged", name, got)
		}
	}
}

func TestCut(t *testing.T) {
	for name, want := range map[string]string{
		"f(int)": "f", ".entry": "entry", "(anonymous namespace)::A::operator()(int)": "(anonymous namespace)::A::operator()", "pkg.(*T).M": "pkg.",
	} {
		if got := Cut(name); got != want {
			t.Errorf("%s gives %s, want %s", name, got, want)
		}
	}
}
