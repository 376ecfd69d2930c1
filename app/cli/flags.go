package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"proflens/app/internal/cmdline"
	"proflens/app/internal/document"
	"proflens/engine"
	"proflens/model"
)

// options hold the flags of all commands.
type options struct {
	query     model.Query
	format    string
	scaling   string
	cum       bool
	nodeCount int
	expand    []string

	binaries, sourcePath []string
	debuginfod, side     string
	noCache, sourceTag   bool
	twoColumns, merge    bool
	network              document.Network

	base, changed []string
	// baseTime is nil unless --base_time was given, and zero for the rest.
	baseTime *model.TimeRange
	// failAt is the share of the base total at which a regression fails the run; NaN when unset.
	failAt float64

	by      string
	buckets int

	to, output, title, note string
	inverted                bool
	report                  engine.ReportOptions
	withTrend               bool
}

var filterHelp = []struct {
	kind model.FilterKind
	does string
}{
	{model.Focus, "keep samples with a frame"},
	{model.Ignore, "drop samples with a frame"},
	{model.Hide, "remove frames"},
	{model.Show, "keep only frames"},
	{model.ShowFrom, "remove the callers of the outermost frame"},
	{model.PruneFrom, "remove the callees of the innermost frame"},
	{model.TagFocus, "keep samples"},
	{model.TagIgnore, "drop samples"},
}

func newFlags(c command, o *options) *flag.FlagSet {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	o.format, o.scaling, o.failAt = "text", "auto", math.NaN()
	queryFlags(flags, &o.query)
	flags.Func("format", "`text`, json, csv or markdown", oneOf(&o.format, "text", "json", "csv", "markdown"))
	flags.Func("scaling", "how a comparison shows its sides: `auto`, absolute, scaled, shares or per-second",
		oneOf(&o.scaling, "auto", "absolute", "scaled", "shares", "per-second"))
	flags.BoolVar(&o.cum, "cum", false, "sort by cum rather than flat")
	flags.IntVar(&o.nodeCount, "nodecount", -1, "show `N` rows, or all for 0; otherwise 30 in text and all in JSON and CSV, and 80 nodes of a call graph")
	flags.Func("binary", "a binary, or a folder of them, at `PATH` for symbols; repeatable", cmdline.AppendTo(&o.binaries))
	o.debuginfod = os.Getenv("DEBUGINFOD_URLS")
	flags.Func("debuginfod", "the servers at `URLS` have symbols and source by build id; otherwise $DEBUGINFOD_URLS", func(list string) error {
		o.debuginfod = list
		return nil
	})
	flags.Func("source_path", "`FOLDERS` to look for source in, separated as in PATH", func(list string) error {
		o.sourcePath = append(o.sourcePath, filepath.SplitList(list)...)
		return nil
	})
	flags.BoolVar(&o.noCache, "no-cache", false, "neither read nor write the cache")
	flags.BoolVar(&o.merge, "merge", false, "add snapshots up, rather than take the latest; have info describe the merge")
	flags.BoolVar(&o.sourceTag, "source_tag", false, "merge the files, snapshots too, and tag each sample with its file")
	flags.BoolVar(&o.twoColumns, "two_columns", false, "take a file of two-column folded stacks for a comparison, as diff and export do")
	cmdline.NetworkFlags(flags, &o.network)
	if c.flags != nil {
		c.flags(flags, o)
	}
	return flags
}

// queryFlags reads what model.Query.Args writes.
func queryFlags(flags *flag.FlagSet, q *model.Query) {
	flags.StringVar(&q.SampleType, "sample_index", "", "the sample `TYPE`, by name or position")
	flags.Func("granularity", "`functions`, files, lines or addresses", oneOf(&q.Granularity, model.Functions, model.Files, model.Lines, model.Addresses))
	flags.Func("demangle", "`default`, templates, full or none",
		oneOf(&q.Demangle, model.DemangleDefault, model.DemangleTemplates, model.DemangleFull, model.DemangleNone))
	for _, h := range filterHelp {
		add := func(match model.Match, help string) {
			name := strings.TrimSuffix(string(h.kind)+"_"+string(match), "_")
			flags.Func(name, h.does+" "+help, func(value string) error {
				f, err := parseFilter(h.kind, match, value)
				q.Filters = append(q.Filters, f)
				return err
			})
		}
		if !(model.Filter{Kind: h.kind}).OnTags() {
			add(model.MatchPattern, "matching `REGEXP`")
			add(model.MatchExact, "called exactly `NAME`")
			continue
		}
		add(model.MatchPattern, "with a tag matching `KEY=REGEXP,…` or a range such as size=4kb:")
		add(model.MatchExact, "with exactly the tag `KEY=VALUE`")
		add(model.MatchRange, "with a number in `KEY=MIN:MAX`, in the tag's own unit")
		add(model.MatchUntagged, "that lack the tag `KEY`")
	}
	keys := func(list *[]string) func(string) error {
		return func(value string) error {
			*list = append(*list, strings.FieldsFunc(value, func(r rune) bool { return r == ',' })...)
			return nil
		}
	}
	flags.Func("tagroot", "add a root frame for each of the tags `KEY,…`", keys(&q.TagRoots))
	flags.Func("tagleaf", "add a leaf frame for each of the tags `KEY,…`", keys(&q.TagLeaves))
	flags.StringVar(&q.ThreadKey, "thread_key", "", "derive threadpools from the tag `KEY`")
	flags.BoolVar(&q.NoInlines, "noinlines", false, "charge inlined frames to their callers")
	flags.BoolVar(&q.FoldRecursion, "fold_recursion", false, "keep one turn of each recursion in flame graphs")
	flags.BoolVar(&q.HideRuntime, "hide_runtime", false, "charge runtime and standard library frames to their callers")
	flags.BoolVar(&q.ShortNames, "short_names", false, "drop template and type arguments from names")
	flags.Func("time", "keep the samples in `FROM:TO`, such as 1.5s:2s, counted from the first", q.Time.Set)
	flags.Func("work", "the sides of a comparison did the `same` work, or BASE:NEW units of it", q.Work.Set)
}

func parseFilter(kind model.FilterKind, match model.Match, value string) (model.Filter, error) {
	f := model.Filter{Kind: kind, Match: match}
	switch {
	case match == model.MatchPattern || !f.OnTags():
		f.Text = value
		return f, nil
	case match == model.MatchUntagged:
		f.Key = value
		return f, nil
	}
	var ok bool
	f.Key, value, ok = strings.Cut(value, "=")
	if !ok {
		return f, errors.New("it needs a KEY=")
	}
	if match == model.MatchExact {
		f.Text = value
		return f, nil
	}
	low, high, _ := strings.Cut(value, ":")
	var lowErr, highErr error
	f.Min, lowErr = strconv.ParseInt(low, 10, 64)
	f.Max, highErr = strconv.ParseInt(high, 10, 64)
	if lowErr != nil || highErr != nil {
		return f, errors.New("it needs two whole numbers, MIN:MAX")
	}
	return f, nil
}

func baseFlag(flags *flag.FlagSet, o *options) {
	flags.Func("base", "compare with `FILE`; repeat it for several runs", cmdline.AppendTo(&o.base))
	flags.Func("diff_base", "the same as --base `FILE`", cmdline.AppendTo(&o.base))
	flags.Func("base_time", "compare --time with the range `FROM:TO` of the same recording, or with the rest for \"rest\"", o.setBaseTime)
}

func infoFlags(flags *flag.FlagSet, o *options) {
	flags.Func("base_time", "describe the range of --time, and the range `FROM:TO` or the rest", o.setBaseTime)
}

func diffFlags(flags *flag.FlagSet, o *options) {
	baseFlag(flags, o)
	flags.Func("new", "a `FILE` of the new side; repeat it for several runs", cmdline.AppendTo(&o.changed))
	flags.Func("fail-on-regression", "exit with 3 if the findings add up to `PERCENT` of the base total or more", func(value string) error {
		percent, err := strconv.ParseFloat(strings.TrimSuffix(value, "%"), 64)
		if err != nil || !(percent >= 0) {
			return errors.New("it needs a percentage, such as 5")
		}
		o.failAt = percent / 100
		return nil
	})
}

func exportFlags(flags *flag.FlagSet, o *options) {
	baseFlag(flags, o)
	flags.Func("to", "`pprof`, folded, svg, html, dot or graph-svg", oneOf(&o.to, "pprof", "folded", "svg", "html", "dot", "graph-svg"))
	expandFlag(flags, o)
	flags.StringVar(&o.output, "o", "", "the `FILE` to write, or - for standard output")
	flags.StringVar(&o.title, "title", "", "the `TITLE` of an svg or html export")
	flags.StringVar(&o.note, "note", "", "a `NOTE` to put in an html report")
	flags.BoolVar(&o.inverted, "inverted", false, "draw the flame graph leaves first")
	reportFlags(flags, o)
}

func oneOf[T ~string](into *T, choices ...T) func(string) error {
	return func(value string) error {
		*into = T(value)
		if !slices.Contains(choices, *into) {
			return fmt.Errorf("it must be one of %v", choices)
		}
		return nil
	}
}
