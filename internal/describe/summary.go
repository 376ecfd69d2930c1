package describe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"proflens/internal/snapshot"
	"proflens/internal/tabular"
	"proflens/internal/units"
	"proflens/model"
)

// inSeconds converts a value of a unit of time.
func inSeconds(value int64, unit string) float64 {
	return float64(value) * float64(units.Ratio(unit, "nanoseconds")) / float64(time.Second)
}

// recordedFor returns how long the samples in a range were recorded for, or 0 if that is not known.
func recordedFor(runs []model.Info, r model.TimeRange) time.Duration {
	if r == (model.TimeRange{}) {
		return Duration(runs)
	}
	var sum time.Duration
	for _, run := range runs {
		sum += max(min(cmp.Or(r.To, run.Times.Span), run.Times.Span)-r.From, 0)
	}
	return sum
}

// Recorded says in a person's terms what passes the filters, such as "0.17 cores for 30.0 s" or "91.0 MB/s allocated for 10.0 s".
func Recorded(s model.Summary, c model.Contents, q model.Query) string {
	t, duration := s.Type, recordedFor(c.New, q.Time)
	during, isBytes := units.Format(duration.Nanoseconds(), "nanoseconds"), t.Unit == "bytes"
	var text string
	switch kind := known(t).measure; {
	case s.Negative != 0: // a difference has no rate
		text = amountOf(s.Sum, t)
	case kind == cpuTime && duration > 0:
		busy := s.Sum - s.NoWork
		text = fmt.Sprintf("%s cores for %s (%s)", cores(inSeconds(busy, t.Unit)/duration.Seconds()), during, amountOf(busy, t))
	case kind == allocated && isBytes && duration > 0:
		text = units.FormatFloat(float64(s.Sum)/duration.Seconds(), t.Unit) + "/s allocated for " + during
	case kind == allocated && isBytes:
		text = units.Format(s.Sum, t.Unit) + " allocated"
	case kind == inUse && isBytes:
		text = units.Format(s.Sum, t.Unit) + " in use"
	case duration > 0 && !snapshot.Is(t.Name):
		text = amountOf(s.Sum, t) + " in " + during
		const mostOfOneThread = 1.1 // sampling can give one thread a little more time than has passed
		if isTime(t) && inSeconds(s.Sum, t.Unit) > mostOfOneThread*duration.Seconds() {
			text += ", added up over threads"
		}
	default:
		text = amountOf(s.Sum, t)
	}
	if s.Negative != 0 {
		text += ", the sum of " + units.Format(s.Kept-s.Negative, t.Unit) + " and " + units.Format(-s.Negative, t.Unit)
	}
	if s.Filtered() {
		text += ", which is " + units.Percent(units.Share(s.Kept, s.Unfiltered())) + " of " + unfilteredPart(q)
	}
	if c.Compared() {
		text = "New side: " + text
	}
	return text
}

// unfilteredPart names what a query's total covers before its filters.
func unfilteredPart(q model.Query) string {
	switch {
	case q.Spans != model.SpanPick{}:
		return "the picked spans"
	case q.Time != model.TimeRange{}:
		return "the range"
	}
	return "the profile"
}

func cores(count float64) string {
	if count > 0 && count < 0.01 {
		return "Under 0.01"
	}
	return fmt.Sprintf("%.2f", count)
}

// An OtherType is a sample type that holds much, beside the one that is shown.
type OtherType struct {
	// Position is in Contents.SampleTypes.
	Position int
	// Text is such as "20.0 s of time waiting for locks".
	Text string
}

// What a sample type must hold to be pointed to.
const (
	// minTimeShare is a share of the recording's duration, or else of the time that is shown.
	minTimeShare   = 0.1
	minMemoryBytes = 16 << 20
)

// OtherTypes lists the sample types beside the one shown that have much time or memory of another kind.
func OtherTypes(shown model.SampleType, c model.Contents) (others []OtherType) {
	totals, yardstick := TypeTotals(c), Duration(c.New).Seconds()
	if at := slices.Index(c.SampleTypes, shown); yardstick == 0 && at >= 0 && isTime(shown) {
		yardstick = inSeconds(totals[at], shown.Unit)
	}
	wall := c.WallByStatus()
	for i, t := range c.SampleTypes {
		kind := known(t).measure
		// Wall time by status stands for all types of waiting, in which idle threads count too.
		if waiting := waitingIn(c.New); i == wall && t != shown && inSeconds(waiting, t.Unit) >= minTimeShare*yardstick && waiting > 0 {
			others = append(others, OtherType{i, units.Format(waiting, t.Unit) + " of waiting"})
		}
		if wall >= 0 && kind == waitingTime {
			continue
		}
		muchMemory := t.Unit == "bytes" && totals[i] >= minMemoryBytes
		muchTime := isTime(t) && yardstick > 0 && inSeconds(totals[i], t.Unit) >= minTimeShare*yardstick
		if t != shown && kind != otherMeasure && (kind != cpuTime || known(shown).measure != cpuTime) && (muchMemory || muchTime) {
			others = append(others, OtherType{i, amountOf(totals[i], t)})
		}
	}
	return others
}

// AlsoHolds makes a sentence of the texts of other sample types, and is empty for none.
func AlsoHolds(others []string) string {
	if len(others) == 0 {
		return ""
	}
	return "The profile also holds " + strings.Join(others, ", ") + "."
}

// OwnerTitle names an owner for a person.
func OwnerTitle(owner model.Owner) string {
	if owner == model.UnknownOwner {
		return "Unknown code"
	}
	return strings.ToUpper(string(owner[:1])) + string(owner[1:])
}

// OwnersInUse returns the owners that have a cost: the program, and then the others from the largest down.
func OwnersInUse(s model.Summary) []model.OwnerCost {
	owners := slices.DeleteFunc(slices.Clone(s.Owners), func(o model.OwnerCost) bool { return o.Total == 0 })
	others := owners
	if len(owners) > 0 && owners[0].Owner == model.Program {
		others = owners[1:]
	}
	slices.SortStableFunc(others, func(a, b model.OwnerCost) int { return cmp.Compare(b.Total, a.Total) })
	return owners
}

// ModulesOf returns the modules in which an owner has a cost, largest first.
func ModulesOf(s model.Summary, owner model.Owner) []model.ModuleCost {
	return slices.DeleteFunc(slices.Clone(s.Modules), func(m model.ModuleCost) bool { return m.Owner != owner })
}

// largestModules returns what follows an owner's name, such as ": zlib 12.0%, yaml 3.1%". The platform's modules would say nothing new.
func largestModules(s model.Summary, owner model.Owner) string {
	const maxModules = 3
	var modules []string
	for _, m := range First(ModulesOf(s, owner), maxModules) {
		if m.Name != model.NoModule && !owner.IsPlatform() {
			modules = append(modules, m.Name+" "+units.Percent(units.Share(m.Total, s.KeptTotal())))
		}
	}
	if len(modules) == 0 {
		return ""
	}
	return ": " + strings.Join(modules, ", ")
}

// OwnerShare is such as "Dependencies 19.7%".
func OwnerShare(s model.Summary, o model.OwnerCost) string {
	return OwnerTitle(o.Owner) + " " + units.Percent(units.Share(o.Total, s.KeptTotal()))
}

// Owners returns the columns of the table of owners. Shares are of what passes the filters, so that they add up.
func Owners(s model.Summary) []Column[model.OwnerCost] {
	total := func(o model.OwnerCost) int64 { return o.Total }
	name := Names("Whose code", func(o model.OwnerCost) string { return OwnerTitle(o.Owner) + largestModules(s, o.Owner) })
	name.Value = func(o model.OwnerCost) tabular.Cell { return tabular.Text(string(o.Owner)) }
	return []Column[model.OwnerCost]{Amount("Total", "total", s.Type.Unit, total), Share("Total %", s.KeptTotal(), total), name}
}

// The words around the hot spots.
const (
	HotSpotsTitle   = "The program's hot spots"
	HotSpotsMeaning = "Each has its own cost and that of the libraries, the runtime and the kernel beneath it."
	NoHotSpots      = "No sample has a function that is known to be the program's own."
)

// MainCallee says where a hot spot's cost lies, if most of it is in one function of other code.
func MainCallee(spot model.HotSpot) string {
	if units.Share(spot.CalleeTotal, spot.Total) <= 0.5 {
		return ""
	}
	return "mostly in " + spot.Callee
}

// HotSpots returns the columns of the table of hot spots.
func HotSpots(s model.Summary) []Column[model.HotSpot] {
	total := func(spot model.HotSpot) int64 { return spot.Total }
	name := Names("Function", func(spot model.HotSpot) string { return spot.Name })
	name.Value = func(spot model.HotSpot) tabular.Cell { return tabular.Text(spot.Name) }
	name.Cell = func(spot model.HotSpot) Cell {
		if callee := MainCallee(spot); callee != "" {
			return Cell{Text: spot.Name + ", " + callee}
		}
		return Cell{Text: spot.Name}
	}
	return []Column[model.HotSpot]{
		Amount("Total", "total", s.Type.Unit, total), Share("Total %", s.KeptTotal(), total),
		Amount("Flat", "flat", s.Type.Unit, func(spot model.HotSpot) int64 { return spot.Flat }), name,
	}
}
