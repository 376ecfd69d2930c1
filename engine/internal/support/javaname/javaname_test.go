package javaname

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestClass(t *testing.T) {
	for class, want := range map[string]string{
		"java/util/Map$Entry": "java.util.Map$Entry",
		"[B":                  "byte[]",
		"[[J":                 "long[][]",
		"[Ljava/lang/String;": "java.lang.String[]",
		"B":                   "B",
		"[vdso]":              "[vdso]",
		"Lam$$Lambda$88+0x00007ff4fc007a08/846947180":        "Lam$$Lambda_",
		"Lam$$Lambda$88+0x00007ff4fc007a08.846947180":        "Lam$$Lambda_",
		"Lam$$Lambda+0x00007ff4fc007a08":                     "Lam$$Lambda_",
		"Lam$$Lambda$3/846947180":                            "Lam$$Lambda_",
		"java/lang/invoke/LambdaForm$DMH/0x0000000800c01000": "java.lang.invoke.LambdaForm$DMH_",
		"Lam$$TypeSwitch+0x0000000800c01000/12":              "Lam$$TypeSwitch_",
		"jdk/proxy2/$Proxy12":                                "jdk.proxy2.$Proxy_",
		"sun.reflect.GeneratedMethodAccessor31":              "sun.reflect.GeneratedMethodAccessor_",
		"Shop$$EnhancerBySpringCGLIB$$1a2b3c4d":              "Shop$$EnhancerBySpringCGLIB$$_",
		"Shop$1":                                             "Shop$1",
	} {
		if got := Class(class); got != want {
			t.Errorf("%s becomes %s, want %s", class, got, want)
		}
	}
}

func TestOtherMethod(t *testing.T) {
	for name, want := range map[string]string{
		"java.util.Map.get": "java/util/Map.get", "java/util/Map.get": "java.util.Map.get", "Ljava/util/Map;::get": "java.util.Map.get",
		"Main.run": "", "net/http.Get": "", "github.com/Shopify/sarama.New": "", "runtime.mallocgc": "", "std::Sort": "", "": "",
	} {
		if got := OtherMethod(name); got != want {
			t.Errorf("%q is also %q, want %q", name, got, want)
		}
	}
}

func TestSpellingsOfATypeLeadToEachOther(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		jvm := strings.Repeat("p1/", 1+random.IntN(3)) + "List$Node"
		if dimensions := strings.Repeat("[", random.IntN(3)); dimensions != "" {
			jvm = dimensions + []string{"L" + jvm + ";", string(primitiveLetters[random.IntN(8)])}[random.IntN(2)]
		}
		if java := Class(jvm); OtherType(jvm) != java || OtherType(java) != jvm {
			t.Errorf("%s is %s, but they give %s and %s", jvm, java, OtherType(jvm), OtherType(java))
		}
	}
}
