package address

import (
	"strings"
	"testing"
	"time"
)

func parse(t *testing.T, text string) Address {
	t.Helper()
	a, err := Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return a
}

func TestWhatIsAnAddress(t *testing.T) {
	for text, want := range map[string]string{
		"HTTP://host/a":           "http://host/a",
		"Parca+HTTPS://host/?a=b": "parca+https://host/?a=b",
		"pyroscope+http://host":   "pyroscope+http://host",
		"localhost:6060":          "http://localhost:6060",
		":6060":                   "http://localhost:6060",
		"[::1]:80/heap?u=a://b":   "http://[::1]:80/heap?u=a://b",
	} {
		if got := parse(t, text).String(); got != want || HasScheme(text) == IsHostAndPort(text) {
			t.Errorf("%s reads as %s, want %s", text, got, want)
		}
	}
	for _, file := range []string{"cpu.pb.gz", `C:\1`, "C:1", "cpu-10:30.pb.gz", "runs/a:1", "http", "ftp://host/a", "other+http://host"} {
		if HasScheme(file) || IsHostAndPort(file) {
			t.Errorf("%s is taken for an address", file)
		}
	}
}

func TestAServicesProfiles(t *testing.T) {
	for got, want := range map[Address]string{
		parse(t, "host:1").CPU():                                          "http://host:1/debug/pprof/profile?seconds=10",
		parse(t, "host:1?seconds=2").CPU():                                "http://host:1/debug/pprof/profile?seconds=2",
		parse(t, "host:1/admin/debug/pprof/profile?k=v").Service("heap"):  "http://host:1/admin/debug/pprof/heap?k=v",
		parse(t, "host:1/a?seconds=9&z=1&b").For(1500 * time.Millisecond): "http://host:1/a?z=1&b&seconds=2",
	} {
		if got.String() != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSecretsAreLeftOutAndNamed(t *testing.T) {
	for text, want := range map[string]string{
		"http://h/p?seconds=5&debug=1&gc=1&design=a":               "http://h/p?seconds=5&debug=1&gc=1&design=a ",
		"http://me:hunter2@h/p#hunter2":                            "http://h/p the user and password",
		"http://h/p?access_token=a&seconds=5&apiKey=b":             "http://h/p?seconds=5 the parameter access_token, the parameter apiKey",
		"http://h/p?X-Amz-Signature=a&%73ig=b":                     "http://h/p the parameter X-Amz-Signature, the parameter sig",
		"http://h/p?t=9f86d081884c7d659a2feaa0c55ad015":            "http://h/p the parameter t",
		"http://h/p?9f86d081884c7d659a2feaa0c55ad015":              "http://h/p a parameter without a name",
		`parca+http://h/?query=a{key="b"}&to=2026-01-02T03:04:05Z`: `parca+http://h/?query=a{key="b"}&to=2026-01-02T03:04:05Z `,
	} {
		a := parse(t, text)
		clean, left := a.WithoutSecrets()
		if got := clean.String() + " " + strings.Join(left, ", "); got != want || a.String() != text {
			t.Errorf("%s gives %s, want %s; itself it is %s", text, got, want, a)
		}
	}
}

func TestOnlyTheServerIsRemembered(t *testing.T) {
	for text, want := range map[string]string{
		"me:pw@shop.test:6060/debug/pprof/heap?token=x":           "shop.test:6060",
		"https://shop.test/admin/debug/pprof/profile":             "https://shop.test/admin/debug/pprof/",
		"https://shop.test/a1b2c3d4e5f6g7h8i9j0k1/debug/pprof/":   "https://shop.test",
		"https://files.test/private/cpu.pb.gz":                    "https://files.test",
		"pyroscope+https://me:pw@shop.test/under/?query=cpu&to=x": "pyroscope+https://shop.test/under",
	} {
		if a, err := Parse(text); err != nil || a.Server() != want {
			t.Errorf("%s is remembered as %s (%v), want %s", text, a.Server(), err, want)
		}
	}
}

func TestANameHasNoTokenOfThePath(t *testing.T) {
	a, err := Parse("https://me:pw@ci.test/share/Zx81hQk27fLm09aBcD3eF/cpu-2026-03-01-142501.pb.gz?sig=1")
	if want := "ci.test/share/…/cpu-2026-03-01-142501.pb.gz"; err != nil || a.Name() != want {
		t.Errorf("got %q (%v), want %q", a.Name(), err, want)
	}
}
