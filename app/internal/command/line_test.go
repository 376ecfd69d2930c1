package command

import (
	"errors"
	"flag"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"proflens/model"
	"proflens/model/field"
)

var awkward = []string{"a", "-", "--", "--cum", "a=b", "a,b", `"q"`, `"`, `\`, "x y", "é\n", ":", "0"}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomFilter(random *rand.Rand) model.Filter {
	f := model.Filter{Kind: oneOf(random, model.Focus, model.Ignore, model.Hide, model.Show, model.ShowFrom, model.PruneFrom, model.TagFocus, model.TagIgnore)}
	f.Match, f.Text = oneOf(random, model.MatchPattern, model.MatchExact), oneOf(random, awkward...)
	if !f.OnTags() {
		return f
	}
	if f.Match = oneOf(random, f.Match, model.MatchRange, model.MatchUntagged); f.Match != model.MatchPattern {
		f.Key = oneOf(random, awkward...)
	}
	switch f.Match {
	case model.MatchRange:
		f.Text, f.Min, f.Max = "", -random.Int64(), random.Int64()
	case model.MatchUntagged:
		f.Text = ""
	}
	return f
}

// notDefault has values for the types that take only certain ones. A new type of that kind needs a line here.
func notDefault(random *rand.Rand) []any {
	from := time.Duration(random.Int64N(1e10))
	return []any{
		oneOf(random, model.Files, model.Lines, model.Addresses),
		oneOf(random, model.DemangleTemplates, model.DemangleFull, model.DemangleNone),
		oneOf(random, model.Absolute, model.Scaled, model.Shares, model.PerSecond),
		oneOf(random, model.WidthsNew, model.WidthsBase),
		model.BaseSide, model.ByPackage,
		oneOf(random, model.NoLimit, 1, 80),
		model.TimeRange{From: from, To: oneOf(random, 0, from+1)},
		oneOf(random, model.Work{Base: 1, New: 1}, model.Work{Base: random.Float64() + 1, New: 0.1}),
		[]model.Filter{randomFilter(random), randomFilter(random), randomFilter(random)},
		oneOf(random, awkward...), []string{oneOf(random, awkward...), oneOf(random, awkward...)}, true, 1 + random.IntN(99),
	}
}

// eachStoredField visits the fields of a request that settings store, other than the panel and the selection.
func eachStoredField(t *testing.T, random *rand.Rand, v reflect.Value, visit func(name string, field, value reflect.Value)) {
	for i := range v.NumField() {
		declared, values := v.Type().Field(i), notDefault(random)
		at := slices.IndexFunc(values, func(value any) bool { return reflect.TypeOf(value) == declared.Type })
		switch {
		case declared.Tag.Get("json") == "-" || declared.Name == "Panel" || declared.Name == "Selected":
		case at >= 0:
			visit(v.Type().Name()+"."+declared.Name, v.Field(i), reflect.ValueOf(values[at]))
		case declared.Type.Kind() == reflect.Struct:
			eachStoredField(t, random, v.Field(i), visit)
		default:
			t.Fatalf("notDefault has no value of the type %s", declared.Type)
		}
	}
}

func TestEveryFieldOfARequestIsInTheTable(t *testing.T) {
	var r model.Request
	eachStoredField(t, rand.New(rand.NewPCG(1, 0)), reflect.ValueOf(&r).Elem(), func(name string, field, value reflect.Value) {
		if field.Set(value); r.Equal(model.Request{}) {
			t.Errorf("%s has no line in the table of fields", name)
		}
		field.SetZero()
	})
}

func TestARequestSurvivesItsCommandLine(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		var r model.Request
		eachStoredField(t, random, reflect.ValueOf(&r).Elem(), func(_ string, field, value reflect.Value) {
			if random.IntN(2) == 0 {
				field.Set(value)
			}
		})
		for _, f := range r.Fields() {
			if f.WindowOnly {
				f.Reset()
			}
		}
		for _, c := range Commands {
			if len(c.panels) == 0 {
				continue
			}
			want := Line{Command: c, Request: r.OnlyFor(c.panels[0]), Inputs: Inputs{Files: []string{oneOf(random, awkward...)}}}
			if c.takesFunction {
				want.Request.Selected = oneOf(random, awkward...)
			}
			args := want.Args()
			got, err := Parse(c, args[1:])
			if err != nil || !reflect.DeepEqual(got.Request, want.Request) || !reflect.DeepEqual(got.Inputs, want.Inputs) {
				t.Fatalf("seed %d: %q reads as\n%+v (%v), want\n%+v", seed, args, got.Request, err, want.Request)
			}
		}
	}
}

func parse(line string) (Line, error) {
	words := strings.Fields(line)
	c, _ := Named(words[0])
	return Parse(c, words[1:])
}

func TestTheOtherOptionsSurviveToo(t *testing.T) {
	for _, line := range []string{
		"diff --format=json --base=a --base=b --new=c --fail-on-regression=2.5 --merge --source_tag --two_columns",
		"top --base_time=rest --binary=x --no-cache --header=A:b --timeout=1m30s --seconds=5 --debuginfod= f",
		"export --to=html -o=- --title=t --note=n --zoom=f --select=g --with_source --trend --source_path=src f",
		"info --time=1s: --base_time=:1s f",
	} {
		if l, err := parse(line); err != nil || strings.Join(l.Args(), " ") != line {
			t.Errorf("%s is written as %q (%v)", line, l.Args(), err)
		}
	}
}

func TestEachCommandTakesOnlyItsOwnFlags(t *testing.T) {
	for line, want := range map[string]string{
		"info --focus ( f":      "info does not take --focus, which is a flag of summary, top, ",
		"info --nodecount 1 f":  "info does not take --nodecount",
		"clear-cache --cum":     "clear-cache does not take --cum",
		"top --buckets 2 f":     "which is a flag of timeline;",
		"export --format csv f": "export does not take --format",
		"trend --base a f":      "trend does not take --base",
		"timeline --hide_chart": "there is no flag --hide_chart",
		"top --focus":           "needs an argument",
		"peek f":                "give a function's name",
	} {
		if _, err := parse(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", line, err, want)
		}
	}
	if _, err := parse("top f -h"); !errors.Is(err, flag.ErrHelp) {
		t.Errorf("-h gives %v", err)
	}
}

func TestNoCommandHasAFlagTwice(t *testing.T) {
	for _, c := range Commands {
		seen := map[string]bool{}
		for _, f := range (&Line{Command: c}).flags() {
			if seen[f.Name] || f.Help == "" {
				t.Errorf("%s has --%s twice, or without help", c.Name, f.Name)
			}
			seen[f.Name] = true
		}
	}
}

func TestTwoDashesEndTheFlagsUnlessTheyAreAValue(t *testing.T) {
	l, err := parse("top a --ignore -- -cum - -- --focus")
	if err != nil || !l.Request.Table.Cum || l.Request.Query.Filters[0].Text != "--" || !slices.Equal(l.Inputs.Files, []string{"a", "-", "--focus"}) {
		t.Errorf("got %+v (%v)", l, err)
	}
}

func TestHelpStartsWithAnExampleAndFitsAScreen(t *testing.T) {
	const maxLines = 30
	for _, c := range Commands {
		var short, long strings.Builder
		c.WriteHelp(&short, false)
		c.WriteHelp(&long, true)
		if lines := strings.Count(short.String(), "\n"); lines > maxLines || !strings.HasPrefix(short.String(), "Example: proflens-cli "+c.Name) {
			t.Errorf("the help of %s has %d lines:\n%s", c.Name, lines, &short)
		}
		for line := range strings.Lines(short.String() + long.String()) {
			if len([]rune(line)) > helpWidth+1 {
				t.Errorf("too wide: %s", line)
			}
		}
		for _, f := range (&Line{Command: c}).flags() {
			if !strings.Contains(long.String(), "  "+field.Dashed(f.Name)) {
				t.Errorf("help %s --all lacks --%s", c.Name, f.Name)
			}
		}
		if _, err := Parse(c, strings.Fields(c.example)); err != nil {
			t.Errorf("the example of %s fails: %v", c.Name, err)
		}
	}
}
