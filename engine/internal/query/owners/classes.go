package owners

import (
	"cmp"
	"maps"
	"path"
	"strings"
	"unicode"

	"proflens/model"
)

// classProgram is what is known of a profile's code for the JVM or .NET. Those record no paths, so only names can tell whose code it is.
type classProgram struct {
	// hasPlatform is set if any method is of the language's own library, and present if any is surely a class's.
	hasPlatform, present bool
	// mainOrganization is that of the main method, such as com.acme, unless that is a well-known library's.
	mainOrganization string
	// others counts the functions of each organization that is neither the platform nor a well-known library.
	others tally
	// own is the program's organization, or else its module where a profile has only well-known libraries.
	own string
	// libraries counts the functions of the well-known libraries.
	libraries tally
}

var (
	classExtensions = setOf(`.java .kt .scala .groovy .clj .cs .fs .vb`)
	classPlatforms  = setOf(`java javax jdk sun kotlin scala clojure groovy System Internal Interop`)
	topLevelDomains = setOf(`com org net io edu gov dev de ch fr uk nl se it ai me info jp cn ru`)
	// umbrellas publish many projects, each under the next part of the name.
	umbrellas = setOf(`org.apache com.google org.eclipse com.github io.github com.fasterxml com.squareup org.jetbrains org.codehaus Microsoft`)
	// classLibraries are widely used libraries beyond the umbrellas'.
	classLibraries = setOf(`org.springframework org.hibernate org.slf4j ch.qos org.junit junit org.openjdk org.gradle org.jboss org.glassfish
		org.postgresql com.mysql org.h2 com.zaxxer org.yaml org.json org.xerial org.bouncycastle org.objectweb org.aspectj net.bytebuddy
		io.netty io.grpc io.vertx io.quarkus io.micronaut io.micrometer io.opentelemetry io.prometheus io.reactivex io.undertow io.lettuce
		jakarta kotlinx reactor akka okhttp3 okio redis one software com.amazonaws Newtonsoft Serilog Npgsql Grpc Google BenchmarkDotNet
		Datadog Pyroscope OpenTelemetry Swashbuckle Dapper MediatR AutoMapper Autofac Castle Polly NLog log4net StackExchange FluentValidation
		MassTransit Hangfire Quartz MongoDB MySqlConnector RabbitMQ Confluent Amazon Azure Xunit NUnit`)
)

// classPackage returns the package or namespace of a method, in any of the spellings that profilers use:
//
//	java.util.Map.get(Object)   java/util/Map.get   Ljava/util/Map;::get   System.Linq!System.Linq.Enumerable.Sum()
//
// It reports false for a name that is no method's.
func classPackage(function string) (namespace string, isMethod bool) {
	name, _, _ := strings.Cut(function, "(")
	if _, afterAssembly, found := strings.Cut(name, "!"); found {
		name = afterAssembly
	}
	name = name[strings.LastIndexByte(name, ' ')+1:] // which drops a return type
	if strings.Contains(name, "::") && !strings.ContainsAny(firstParts(name, "::", 1), "./;") {
		return "", false // C++
	}
	if strings.HasPrefix(name, "L") && strings.Contains(name, "/") && unicode.IsLower(rune(name[1])) {
		name = name[1:]
	}
	// Nested classes, type arguments and lambdas may hold dots of their own.
	class := name[:strings.IndexAny(name+";", ";:<[$`+")]
	if class == name {
		class = strings.TrimRight(name[:max(strings.LastIndexAny(name, "./"), 0)], ".") // .NET's constructors start with a dot
	}
	class = strings.TrimRight(strings.ReplaceAll(class, "/", "."), ".")
	start := strings.LastIndexByte(class, '.') + 1
	if class == "" || start == 0 && (!unicode.IsUpper(rune(class[0])) || !strings.ContainsAny(name, "./;")) {
		return "", false
	}
	return class[:max(start-1, 0)], true
}

// organizationAndModule returns who has published a package, such as org.apache, and the project, such as org.apache.lucene.
func organizationAndModule(namespace string) (organization, module string) {
	parts := 1
	if topLevelDomains[firstParts(namespace, ".", 1)] {
		parts = 2
	}
	if organization = firstParts(namespace, ".", parts); umbrellas[organization] {
		parts++
	}
	return organization, firstParts(namespace, ".", parts)
}

func isClassPlatform(namespace string) bool {
	return classPlatforms[firstParts(namespace, ".", 1)] || hasAnyPrefix(namespace, "com.sun.", "Microsoft.Win32")
}

func (p *classProgram) note(code Code) {
	if code.File != "" && !classExtensions[path.Ext(code.File)] || !strings.ContainsAny(code.Function, "./") {
		return
	}
	namespace, isMethod := classPackage(code.Function)
	if !isMethod {
		return
	}
	organization, module := organizationAndModule(namespace)
	switch {
	case isClassPlatform(namespace):
		p.hasPlatform, p.present = true, true
	case umbrellas[organization] || classLibraries[organization]:
		p.present = true
		p.libraries.add(module)
	default:
		p.present = p.present || code.File != ""
		p.others.add(organization)
		method := strings.ToLower(code.Function[:strings.IndexByte(code.Function+"(", '(')])
		if (strings.HasSuffix(method, ".main") || strings.HasSuffix(method, "::main")) && organization > p.mainOrganization {
			p.mainOrganization = organization
		}
	}
}

// ownName returns the organization with the main method, or else the one with the most functions.
func (p *classProgram) ownName() string {
	named := maps.Clone(p.others)
	delete(named, "") // the default package is always the program's
	return cmp.Or(p.mainOrganization, named.largest(), p.libraries.largest())
}

// virtualMachine is the package and the module of the runtime's own code, where no binary is recorded for it.
const virtualMachine = "virtual machine"

func (p *classProgram) place(code Code) (model.Origin, bool) {
	if !p.present || code.File != "" && !classExtensions[path.Ext(code.File)] || isLibrary(code.Binary) && !strings.HasSuffix(code.Binary, ".dll") {
		return model.Origin{}, false
	}
	namespace, isMethod := classPackage(code.Function)
	if !isMethod || gccClone.MatchString(code.Function) {
		return model.Origin{}, false
	}
	organization, module := organizationAndModule(namespace)
	o := model.Origin{Package: namespace, Module: module, Owner: model.Program}
	switch {
	case namespace == "":
		o.Package, o.Module = "(default package)", "(default package)"
	case isClassPlatform(namespace):
		o.Owner = model.StandardLibrary
	case umbrellas[organization] || classLibraries[organization]:
		// A profile with no other code is of that project itself.
		if len(p.others) > 0 || module != p.own {
			o.Owner = model.Dependencies
		}
	case organization == p.own:
	case p.mainOrganization != "":
		o.Owner = model.Dependencies
	default:
		o.Owner = model.UnknownOwner
	}
	return o, true
}
