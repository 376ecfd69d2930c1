package command

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"proflens/app/internal/document"
	"proflens/model"
	"proflens/model/field"
)

// An optionGroup returns some fields of a line that are not part of its request.
type optionGroup func(*Line) []model.Field

// The topics of those fields.
const (
	outputTopic  model.Topic = "Output"
	loadingTopic model.Topic = "Loading"
)

func under(topic model.Topic, fields ...field.Field) (all []model.Field) {
	for _, f := range fields {
		all = append(all, model.Field{Field: f, Topic: topic})
	}
	return all
}

// Inputs say what a command reads, and how.
type Inputs struct {
	// Files are the operands. Base and New are given by the flags of those names.
	Files, Base, New []string
	BaseTime         BaseTime

	Merge, SourceTag, TwoColumns, NoCache bool
	Binaries, SourceFolders               []string
	Versions                              model.Versions
	// Debuginfod is nil to go by $DEBUGINFOD_URLS.
	Debuginfod *string
	Network    document.Network
}

// A Format is a way to print a report. The zero Format means Text.
type Format string

// The formats.
const (
	Text     Format = "text"
	JSON     Format = "json"
	CSV      Format = "csv"
	Markdown Format = "markdown"
)

func formatOption(l *Line) []model.Field {
	return under(outputTopic, field.Choice(&l.Format, "format FORMAT", "text, json, csv or markdown", Text, JSON, CSV, Markdown).Common())
}

func baseOptions(l *Line) []model.Field {
	base := field.List(&l.Inputs.Base, "base FILE", "compare with this file; repeat it for several runs")
	base.Flags = append(base.Flags, field.Flag{Name: "diff_base", Value: "FILE", Help: "pprof's name for --base", Variant: true, Set: base.Flags[0].Set})
	return under(model.CompareTopic, base,
		field.WithWords(field.Of(&l.Inputs.BaseTime, "base_time FROM:TO", `compare --time with this range of the same recording, or with the "rest"`), restOfRecording))
}

func diffOptions(l *Line) []model.Field {
	return under(model.CompareTopic,
		field.List(&l.Inputs.New, "new FILE", "a run of the new side; repeatable, as --base is").Common(),
		field.Of(&l.Gate, "fail-on-regression PERCENT", "exit with 3 if the findings add up to this much").Common())
}

func infoOptions(l *Line) []model.Field {
	return under(model.ShowTopic,
		field.Of(&l.Request.Query.Time, "time FROM:TO", "describe this range, such as 1.5s:2s").Common(),
		field.WithWords(field.Of(&l.Inputs.BaseTime, "base_time FROM:TO", `also describe this range, or the "rest"`), restOfRecording))
}

func sourceOptions(l *Line) []model.Field {
	folders := &l.Inputs.SourceFolders
	add := func(list string) error {
		*folders = append(*folders, filepath.SplitList(list)...)
		return nil
	}
	return under(loadingTopic, append([]field.Field{
		field.New(folders, "source_path FOLDERS", "look for source here too; separated as in PATH", add, func() []string { return *folders }).Common(),
		field.Switch(&l.Inputs.Versions.Download, "download_source", "let go download the version of a module, or of Go, that ran"),
	}, l.Inputs.RevisionFields()...)...)
}

// RevisionFields returns the fields that name each side's revision, which both programs take.
func (in *Inputs) RevisionFields() []field.Field {
	return []field.Field{
		field.Text(&in.Versions.Rev, "rev REVISION", "the git revision that the program was built from"),
		field.Text(&in.Versions.BaseRev, "base_rev REVISION", "the git revision that the base was built from"),
	}
}

func exportOptions(l *Line) []model.Field {
	e := &l.Export
	formats := []model.ExportFormat{model.Pprof, model.Folded, model.SVG, model.HTML, model.DOT, model.GraphSVG}
	setFormat := func(value string) error {
		if e.Format = model.ExportFormat(value); !slices.Contains(formats, e.Format) {
			return fmt.Errorf("it must be one of %v", formats)
		}
		return nil
	}
	to := field.New(&e.Format, "to FORMAT", "pprof, folded, svg, html, dot or graph-svg", setFormat, func() []string { return field.Given(string(e.Format)) })
	return under(outputTopic,
		field.WithWords(to, formats...).Common(),
		field.Text(&l.Output, "o FILE", "the file to write, or - for standard output").Common(),
		field.Text(&e.Title, "title TEXT", "the title of a picture or a report"),
		field.Text(&e.Note, "note TEXT", "a remark to put under the title"),
		field.Text(&e.ZoomOn, "zoom FUNCTION", "open an html report on the widest box of this function"),
		field.Text(&l.Request.Selected, "select FUNCTION", "give an html report this function's callers, callees and lines"),
		field.Switch(&e.WithSource, "with_source", "include the source of the function given to --select"),
		field.Switch(&e.WithTrend, "trend", "take the files for a series, and give an html report their trend"))
}

func mergeOptions(l *Line) []model.Field {
	return under(loadingTopic,
		field.Switch(&l.Inputs.Merge, "merge", "add snapshots up, rather than take the latest; have info describe the merge"),
		field.Switch(&l.Inputs.SourceTag, "source_tag", "merge the files, snapshots too, and tag each sample with its file"),
		field.Switch(&l.Inputs.TwoColumns, "two_columns", "take two-column folded stacks for a comparison, as diff and export always do"))
}

func readOptions(l *Line) []model.Field {
	in := &l.Inputs
	setServers := func(list string) error {
		in.Debuginfod = &list
		return nil
	}
	servers := field.New(&in.Debuginfod, "debuginfod URLS", "ask these servers for symbols and source, in place of $DEBUGINFOD_URLS", setServers, func() []string {
		if in.Debuginfod == nil {
			return nil
		}
		return []string{*in.Debuginfod}
	})
	return under(loadingTopic, append(in.ReadFields(), servers)...)
}

// ReadFields returns the fields about reading an input that both programs take.
func (in *Inputs) ReadFields() []field.Field {
	n := &in.Network
	addHeader := func(line string) error {
		n.Headers = append(n.Headers, field.Given(line)...)
		return nil
	}
	setTimeout := func(value string) (err error) {
		n.Timeout, err = time.ParseDuration(value)
		return err
	}
	setSeconds := func(value string) error {
		seconds, err := strconv.ParseUint(value, 10, 20)
		if err != nil || seconds == 0 {
			return errors.New("it needs a whole number, such as 30")
		}
		n.Recording = time.Duration(seconds) * time.Second
		return nil
	}
	unlessZero := func(d time.Duration, text string) []string {
		if d == 0 {
			return nil
		}
		return []string{text}
	}
	return []field.Field{
		field.List(&in.Binaries, "binary PATH", "a binary, or a folder of them, for symbols; repeatable"),
		field.Switch(&in.NoCache, "no-cache", "neither read nor write the cache"),
		field.New(&n.Headers, "header LINE", `send "Name: value" with a URL; repeatable. $PROFLENS_HEADER, one a line, keeps them off the command line`,
			addHeader, func() []string { return n.Headers }),
		field.New(&n.Timeout, "timeout DURATION", "give up on a URL after this long, such as 90s",
			setTimeout, func() []string { return unlessZero(n.Timeout, n.Timeout.String()) }),
		field.New(&n.Recording, "seconds N", "have a running service record for N seconds",
			setSeconds, func() []string { return unlessZero(n.Recording, strconv.Itoa(int(n.Recording/time.Second))) }),
	}
}

// NetworkOrEnvironment returns Network, with the headers of $PROFLENS_HEADER unless a flag gave any.
func (in Inputs) NetworkOrEnvironment() document.Network {
	n := in.Network
	if len(n.Headers) == 0 {
		n.Headers = strings.FieldsFunc(os.Getenv("PROFLENS_HEADER"), func(r rune) bool { return r == '\n' || r == '\r' })
	}
	return n
}

// A BaseTime is the range of a recording that --time is compared with.
type BaseTime struct {
	Given bool
	// Range is zero for all that --time leaves.
	Range model.TimeRange
}

const restOfRecording = "rest"

// Set reads FROM:TO, or "rest".
func (b *BaseTime) Set(text string) error {
	*b = BaseTime{Given: true}
	if text == restOfRecording {
		return nil
	}
	return b.Range.Set(text)
}

func (b BaseTime) String() string {
	if !b.Given {
		return ""
	}
	return cmp.Or(b.Range.String(), restOfRecording)
}

// A Gate is the limit of --fail-on-regression.
type Gate struct {
	Given   bool
	Percent float64
}

// Limit returns the limit as a share of the base total.
func (g Gate) Limit() float64 { return g.Percent / 100 }

// Set reads a percentage, with or without its sign.
func (g *Gate) Set(text string) error {
	percent, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	if err != nil || !(percent >= 0) {
		return errors.New("it needs a percentage, such as 5")
	}
	*g = Gate{Given: true, Percent: percent}
	return nil
}

func (g Gate) String() string {
	if !g.Given {
		return ""
	}
	return strconv.FormatFloat(g.Percent, 'f', -1, 64)
}
