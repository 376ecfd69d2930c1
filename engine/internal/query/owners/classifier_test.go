package owners

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"proflens/model"
)

// profiles has a line for each function: "name | file | binary => package | module | owner".
var profiles = map[string]string{
	"Go": `
		main.main | /src/shop/cmd/shop/main.go => main | example.com/shop | program
		example.com/shop/cart.(*Cart).Add | /src/shop/cart/cart.go => example.com/shop/cart | example.com/shop | program
		github.com/klauspost/compress/flate.load | /go/pkg/mod/github.com/klauspost/compress@v1.17.0/flate/a.go => github.com/klauspost/compress/flate | github.com/klauspost/compress | dependencies
		github.com/BurntSushi/toml.parse | /go/pkg/mod/github.com/!burnt!sushi/toml@v1.3.2/parse.go => github.com/BurntSushi/toml | github.com/BurntSushi/toml | dependencies
		github.com/jackc/pgx/v5/pgconn.Connect | github.com/jackc/pgx/v5@v5.5.0/pgconn/a.go => github.com/jackc/pgx/v5/pgconn | github.com/jackc/pgx/v5 | dependencies
		gopkg.in/yaml%2ev3.parse | /src/shop/vendor/gopkg.in/yaml.v3/a.go => gopkg.in/yaml.v3 | gopkg.in/yaml.v3 | dependencies
		net/http.(*conn).serve | /usr/local/go/src/net/http/server.go => net/http | std | standard library
		slices.SortFunc[go.shape.[]example.com/shop/cart.Item] | /usr/local/go/src/slices/sort.go => slices | std | standard library
		runtime.memmove | /usr/local/go/src/runtime/memmove_amd64.s => runtime | std | runtime
		internal/runtime/maps.(*Map).Put | /usr/local/go/src/internal/runtime/maps/map.go => internal/runtime/maps | std | runtime
		runtime.gcBgMarkWorker | /usr/local/go/src/runtime/mgc.go => runtime | std | garbage collection
		gcWriteBarrier | /usr/local/go/src/runtime/asm_amd64.s => runtime | std | garbage collection
		aeshashbody => runtime | std | runtime`,
	"Go without paths": `
		main.main => main | main | program
		sort.pdqsort => sort | std | standard library
		github.com/acme/lib/v2/sub.F => github.com/acme/lib/v2/sub | github.com/acme/lib/v2 | unknown`,
	"the tests of a Go module in the cache": `
		lib.io/z.BenchmarkPack | /go/pkg/mod/lib.io/z@v1.0.0/z_test.go => lib.io/z | lib.io/z | program
		lib.io/y.Sum | /go/pkg/mod/lib.io/y@v1.0.0/y.go => lib.io/y | lib.io/y | dependencies`,
	"a tool that npm has installed": `
		run | /usr/lib/node_modules/tool/lib/cli.js => tool/lib/cli.js | tool | program
		parse | /usr/lib/node_modules/tool/node_modules/@big/lib/a.js => @big/lib/a.js | @big/lib | dependencies
		print | /usr/lib/node_modules/tool/node_modules/@big/lib/b.js => @big/lib/b.js | @big/lib | dependencies`,
	"Java": `
		com.acme.shop.App.main(String[]) => com.acme.shop | com.acme | program
		com/acme/shop/Cart$Line.total => com.acme.shop | com.acme | program
		org.apache.lucene.index.IndexWriter.flush() => org.apache.lucene.index | org.apache.lucene | dependencies
		net.other.Codec.decode() => net.other | net.other | dependencies
		java.util.regex.Pattern.match(int) => java.util.regex | java | standard library
		Ljava/util/HashMap;::get => java.util | java | standard library
		io/netty/buffer/Pool.take => io.netty.buffer | io.netty | dependencies
		G1ParScanThreadState::trim_queue => virtual machine | virtual machine | garbage collection
		libjvm.so.JavaCalls::call => [libjvm.so] | libjvm.so | runtime`,
	".NET": `
		Shop!Shop.Program.Main(class System.String[]) => Shop | Shop | program
		System.Linq!System.Linq.Enumerable.Sum() => System.Linq | System | standard library`,
	"Node": `
		render | file:///srv/shop/src/page.js => /srv/shop/src/page.js | shop | program
		parse | /srv/shop/node_modules/@babel/core/lib/parse.js => @babel/core/lib/parse.js | @babel/core | dependencies
		scan | /srv/shop/node_modules/a/node_modules/typescript/lib/tsc.js => typescript/lib/tsc.js | typescript | dependencies
		readFileSync | node:fs => node:fs | node | standard library
		JS:*walk /srv/shop/src/walk.js:3:9 => /srv/shop/src/walk.js | shop | program
		(garbage collector) => V8 | node | garbage collection`,
	"Python": `
		handle | /srv/shop/views.py => /srv/shop/views.py | shop | program
		get | /venv/lib/python3.12/site-packages/requests/api.py => requests/api.py | requests | dependencies
		loads | /usr/lib64/python3.12/json/__init__.py => json/__init__.py | std | standard library
		match | C:\Python312\Lib\re\__init__.py => re/__init__.py | std | standard library
		dot | numpy/core/multiarray.py => numpy/core/multiarray.py | numpy | dependencies`,
	"Ruby": `
		index | /srv/shop/app/cart.rb => /srv/shop/app/cart.rb | app | program
		call | /usr/lib/ruby/gems/3.2.0/gems/rack-test-2.1.0/lib/rack.rb => rack-test-2.1.0/lib/rack.rb | rack-test | dependencies`,
	"Rust": `
		shop::main | | /src/target/release/shop => shop | shop | program
		<shop::cart::Cart as core::fmt::Debug>::fmt | | /src/target/release/shop => shop::cart | shop | program
		<alloc::vec::Vec as serde::ser::Serialize>::serialize | | /src/target/release/shop => serde::ser | serde | dependencies
		regex::exec::Exec::find::{{closure}} | | /src/target/release/shop => regex::exec | regex | dependencies
		hashbrown::raw::RawTable::reserve_rehash | | /src/target/release/shop => hashbrown::raw | hashbrown | standard library
		core::ptr::drop_in_place | | /src/target/release/shop => core::ptr | core | standard library
		__rust_alloc | | /src/target/release/shop => [shop] | shop | runtime
		:0 - __clock_gettime => (unknown package) | (unknown module) | standard library`,
	"C and C++": `
		main | /src/shop/main.c | /src/shop/shop => /src/shop/main.c | shop | program
		acme::codec::Reader::next(int) | | /src/shop/shop => acme::codec | shop | program
		std::vector<int>::push_back(int) | | /src/shop/shop => std | shop | standard library
		own | | /src/shop/libown.so => [libown.so] | libown.so | program
		deflate | | /usr/lib/libz.so.1 => [libz.so.1] | libz.so.1 | dependencies
		__memmove_avx_unaligned | | /usr/lib/libc.so.6 => [libc.so.6] | libc.so.6 | standard library
		copy_page | | [kernel.kallsyms] => kernel | kernel | kernel
		tcp_sendmsg_[k] => kernel | kernel | kernel
		0x7f00 => (unknown package) | (unknown module) | unknown`,
	"names that only look like a platform's": `
		sort.pdqsort => (unknown package) | (unknown module) | program
		database.query => (unknown package) | (unknown module) | program
		node::Start => node | (unknown module) | program
		core::Parser::run => core | (unknown module) | program
		__init__ => (unknown package) | (unknown module) | program`,
}

func classified(text string) (c *Classifier, all []Code, want []string) {
	var binaries []string
	for line := range strings.Lines(strings.TrimSpace(text)) {
		recorded, origin, _ := strings.Cut(strings.TrimSpace(line), " => ")
		parts := strings.Split(recorded+"||", "|")
		code := Code{strings.TrimSpace(parts[0]), strings.TrimSpace(parts[1]), strings.TrimSpace(parts[2])}
		all, want, binaries = append(all, code), append(want, origin), append(binaries, code.Binary)
	}
	return New(slices.Values(all), binaries), all, want
}

func TestEachLanguageHasItsPackagesModulesAndOwners(t *testing.T) {
	for language, text := range profiles {
		c, all, want := classified(text)
		for i, code := range all {
			if o := c.Origin(code); fmt.Sprintf("%s | %s | %s", o.Package, o.Module, o.Owner) != want[i] {
				t.Errorf("%s: %s is %+v, want %s", language, code.Function, o, want[i])
			}
		}
	}
}

func TestTheLongestCorrectionCounts(t *testing.T) {
	c, all, _ := classified(profiles["Go"])
	c = c.Corrected([]string{"github.com/klauspost/compress", "example.com/shop", "github.com/jackc/pg"}, []string{"example.com/shop/cart", "std"})
	var got []model.Owner
	for _, code := range all[:7] {
		got = append(got, c.Origin(code).Owner)
	}
	own, other := model.Program, model.Dependencies
	if want := []model.Owner{own, other, own, other, other, other, model.StandardLibrary}; !slices.Equal(got, want) {
		t.Errorf("the owners are %v, want %v", got, want)
	}
}

func TestBuildInformationTellsModulesWhereThereAreNoPaths(t *testing.T) {
	binary, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	c, all, _ := classified("main.main | | " + binary + "\nproflens/model.F | | " + binary)
	for _, code := range all {
		if o := c.Origin(code); o.Module != "proflens" || o.Owner != model.Program {
			t.Errorf("%s is %+v", code.Function, o)
		}
	}
}

func TestAProgramIsNamedByItsBinaryOrItsOwnModule(t *testing.T) {
	for language, want := range map[string]string{"Go": "example.com/shop", "Rust": "shop", "Node": "shop", "Java": "com.acme"} {
		if c, all, _ := classified(profiles[language]); c.Program(slices.Values(all)) != want {
			t.Errorf("the program in %s is %q, want %q", language, c.Program(slices.Values(all)), want)
		}
	}
}

// A name may be any text at all.
func TestEveryPieceOfANameHasAnOrigin(t *testing.T) {
	for _, text := range profiles {
		c, all, _ := classified(text)
		for _, code := range all {
			for cut := range max(len(code.Function), len(code.File)) + 1 {
				at, inFile := min(cut, len(code.Function)), min(cut, len(code.File))
				for _, piece := range []Code{
					{code.Function[:at], code.File, code.Binary}, {code.Function[at:], code.File, code.Binary}, {Function: code.Function[:at]},
					{Function: code.Function[at:]}, {code.Function, code.File[:inFile], ""}, {code.Function, code.File[inFile:], ""},
				} {
					for _, o := range []model.Origin{c.Origin(piece), New(slices.Values([]Code{piece}), nil).Origin(piece)} {
						if o.Package == "" || o.Module == "" || !slices.Contains(model.Owners, o.Owner) {
							t.Fatalf("%+v is %+v", piece, o)
						}
					}
				}
			}
		}
	}
}
