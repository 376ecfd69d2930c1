package engine_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/model"
)

type searchedStack struct {
	frames []string
	value  int
}

// searchedStacks call functions such as "fn0012_xxx". The padding makes the names too many for a report.
func searchedStacks(random *rand.Rand, count, functions, padding int, negative bool) (stacks []searchedStack) {
	for range count {
		s := searchedStack{[]string{"main"}, 1 + random.IntN(1+random.IntN(1000))}
		for range 1 + random.IntN(6) {
			s.frames = append(s.frames, fmt.Sprintf("fn%04d_%s", random.IntN(1+random.IntN(functions)), strings.Repeat("x", padding)))
		}
		if negative && random.IntN(3) == 0 {
			s.value = -s.value
		}
		stacks = append(stacks, s)
	}
	return stacks
}

// refactor renames fn0001, and puts a wrapper around fn0002.
func refactor(stacks []searchedStack) {
	for i, s := range stacks {
		stacks[i].frames = strings.Fields(strings.NewReplacer("fn0001_", "fn0001_v2", "fn0002_", "fn0002_wrapper fn0002_").Replace(strings.Join(s.frames, " ")))
	}
}

func profileOfStacks(stacks []searchedStack) *profile.Profile {
	var text strings.Builder
	for _, s := range stacks {
		fmt.Fprintln(&text, strings.Join(s.frames, ";"), s.value)
	}
	return fixtures.Stacks(text.String())
}

// trueShare returns the percentage that the stacks with a matching frame have, and adds those frames to matching.
func trueShare(stacks []searchedStack, typed string, matching map[string]bool) float64 {
	var cost, total int
	for _, s := range stacks {
		matches := slices.DeleteFunc(slices.Clone(s.frames), func(name string) bool { return !strings.Contains(name, typed) })
		for _, name := range matches {
			matching[name] = true
		}
		if total += max(s.value, -s.value); len(matches) > 0 {
			cost += s.value
		}
	}
	return 100 * float64(cost) / float64(total)
}

// statedRange reads a share as the report words it, and names that form.
func statedRange(t *testing.T, text string) (low, high float64, form string) {
	t.Helper()
	number := func(text string) float64 { return must(strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)) }
	if least, ok := strings.CutPrefix(text, "at least "); ok {
		return number(least), math.Inf(1), "at least"
	}
	if least, most, ok := strings.Cut(text, " to "); ok {
		return number(least), number(most), "range"
	}
	switch text {
	case "an unknown share":
		return math.Inf(-1), math.Inf(1), "unknown"
	case "0%":
		return 0, 0, "exact"
	case "<0.01%", ">-0.01%":
		return -0.01, 0.01, "exact"
	}
	_, decimals, _ := strings.Cut(strings.TrimSuffix(text, "%"), ".")
	rounding := math.Pow10(-len(decimals)) / 2
	return number(text) - rounding, number(text) + rounding, "exact"
}

var searchAnswer = regexp.MustCompile(`^(At least )?([\d,]+) functions?, (?:(.+?) of the base total and )?(.+?) of the (?:total|new)\.`)

func reportSearchHoldsTheTruth(t *testing.T, b *browser) {
	forms := map[string]int{}
	for seed := range uint64(18) {
		random := rand.New(rand.NewPCG(seed, 28))
		// The report draws all, or else names all, or does neither.
		size := []struct{ stacks, functions, padding int }{{60, 40, 0}, {4000, 1500, 0}, {4000, 6000, 150}}[seed%3]
		negative, isCompared := seed/3%3 == 1, seed/3%3 == 2
		sides := [][]searchedStack{searchedStacks(random, size.stacks, size.functions, size.padding, negative)}
		if isCompared {
			// The new side lacks some paths, and has the others at another cost.
			next := slices.Clone(sides[0][:size.stacks*9/10])
			for i := range next {
				next[i].value += random.IntN(200)
			}
			sides = append(sides, next)
			if seed%2 == 0 {
				refactor(next)
			}
		}
		var e engine.Export
		if seed >= 9 {
			e.Flame = model.FlameOptions{Inverted: random.IntN(2) == 0, FoldChains: random.IntN(2) == 0, Widths: []model.Widths{model.WidthsNew, model.WidthsBase}[random.IntN(2)]}
		}
		var profiles []*profile.Profile
		for _, stacks := range sides {
			profiles = append(profiles, profileOfStacks(stacks))
		}
		b.open(t, reportOf(t, model.Query{}, e, profiles...), 1200)
		b.value(`flame.hidden = true`) // laying thousands of boxes out would take most of the time
		for range 15 {
			name := fmt.Sprintf("fn%04d_", random.IntN(1+random.IntN(size.functions)))
			typed := name[random.IntN(5):][:3]
			if other := random.IntN(8); other < 4 {
				typed = []string{name, name, "fn0001_", "wrapper"}[other]
			}
			answer := b.value(fmt.Sprintf(`(search.value = %q, find(), found.textContent)`, typed))
			wrong := func(format string, args ...any) {
				t.Errorf("seed %d: %q gives %q, but %s", seed, typed, answer, fmt.Sprintf(format, args...))
			}
			matching := map[string]bool{}
			var truths []float64
			for _, stacks := range sides {
				truths = append(truths, trueShare(stacks, typed, matching))
			}
			parts := searchAnswer.FindStringSubmatch(answer)
			if parts == nil {
				if !strings.HasPrefix(answer, "No match") || answer == "No match." && len(matching) > 0 {
					wrong("%d functions match", len(matching))
				}
				continue
			}
			if count := must(strconv.Atoi(strings.ReplaceAll(parts[2], ",", ""))); count > len(matching) || parts[1] == "" && count != len(matching) {
				wrong("%d functions match", len(matching))
			}
			for side, stated := range parts[len(parts)-len(sides):] {
				low, high, form := statedRange(t, stated)
				if forms[form]++; truths[side] < low-1e-9 || truths[side] > high+1e-9 {
					wrong("the share is %.4f%%", truths[side])
				}
			}
		}
	}
	if len(forms) != 4 || forms["unknown"] > forms["exact"] {
		t.Errorf("the answers have the forms %v", forms)
	}
}
