// Package callchain finds the stacks that perf could not follow. By default it walks frame pointers,
// and says nothing when it meets code that keeps none.
package callchain

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"proflens/engine/internal/query/tags"
	"proflens/engine/internal/store/index"
	"proflens/internal/units"
	"proflens/model"
)

// noticeable is the least share of the total that is worth a warning. A little of nearly every recording is in such code.
const noticeable = 0.05

// Trimmed is the comment of an export whose stacks are short by the user's choice.
const Trimmed = "Filters removed frames from these stacks when they were exported."

// A place is where a frame lies.
type place uint8

const (
	// nowhere is an address outside all code, which is what a register that is no frame pointer leads to.
	nowhere place = iota
	kernel
	cLibrary
	// process is any other code of the process.
	process
	// marker is a frame such as (truncated), which an importer added and warns of itself.
	marker
)

// Warnings says how much of a sample type lies in stacks that plainly stop short of their thread's start. It goes by
// the stacks alone, so it also holds for a recording that was converted to pprof. fromPerf is set where the format shows the producer.
func Warnings(x *index.Index, sampleType int, fromPerf bool) []string {
	trimmed := slices.ContainsFunc(x.Comments, func(c index.StringID) bool { return x.Borrow(c) == Trimmed })
	if sampleType < 0 || trimmed || !walkedFramePointers(x, fromPerf) {
		return nil
	}
	places := placesOf(x)
	var statuses tags.Statuses
	if sampleType == x.FindType(model.WallType) {
		statuses = tags.StatusesOf(x)
	}
	var broken, total int64
	hasChains := false
	for sample, value := range x.Values[sampleType] {
		if statuses != nil && statuses[x.LabelSets[sample]] == model.Idle {
			continue // reports leave waits for work out of the total
		}
		total += max(value, -value)
		stack := x.Stack(sample)
		hasChains = hasChains || value != 0 && len(stack) > 1
		if isBroken(stack, places) {
			broken += max(value, -value)
		}
	}
	share := units.Share(broken, total)
	if !hasChains || share < noticeable {
		return nil
	}
	amount := "At least " + units.Percent(share)
	if share >= 1 {
		amount = "All"
	}
	return []string{fmt.Sprintf("%s of the total is in broken stacks, which lack their callers, so cumulative figures are too low. "+
		"That happens in code without frame pointers: record with --call-graph dwarf, or build with -fno-omit-frame-pointer", amount)}
}

// walkedFramePointers goes by the recorded command where there is one.
func walkedFramePointers(x *index.Index, fromPerf bool) bool {
	for _, comment := range x.Comments {
		words := strings.Fields(x.Borrow(comment))
		if len(words) > 1 && strings.Contains(path.Base(words[0]), "perf") && slices.Contains(words, "record") {
			if strings.Contains(path.Base(words[0]), "simpleperf") {
				return slices.Contains(words, "fp") // its -g means DWARF
			}
			return !slices.ContainsFunc(words, func(word string) bool {
				method := strings.TrimPrefix(word, "--call-graph=")
				return strings.HasPrefix(method, "dwarf") || method == "lbr" || method == "--kernel-callchains"
			})
		}
	}
	return fromPerf || slices.ContainsFunc(x.Mappings, func(m index.Mapping) bool { return strings.HasPrefix(x.Borrow(m.File), "[kernel.kallsyms]") })
}

func placesOf(x *index.Index) []place {
	const lowestKernelAddress = 0xff00 << 48
	ofMapping := make([]place, len(x.Mappings))
	for i, m := range x.Mappings {
		switch name := path.Base(x.Borrow(m.File)); {
		case strings.HasPrefix(name, "[kernel"), strings.HasPrefix(name, "vmlinux"), strings.HasSuffix(name, ".ko"), strings.Contains(name, ".ko."):
			ofMapping[i] = kernel
		case strings.HasPrefix(name, "libc.so"), strings.HasPrefix(name, "libc-2"), strings.HasPrefix(name, "libm.so"), strings.HasPrefix(name, "libm-2"):
			ofMapping[i] = cLibrary
		case name != "[unknown]" && name != ".":
			ofMapping[i] = process
		}
	}
	places := slices.Repeat([]place{process}, len(x.Locations))
	for _, l := range x.Nameless() {
		places[l] = nowhere
	}
	for l, location := range x.Locations {
		switch {
		case location.Address >= lowestKernelAddress:
			places[l] = kernel
		case location.Mapping != index.None && ofMapping[location.Mapping] != nowhere:
			places[l] = ofMapping[location.Mapping]
		case location.Address == 0 && x.LinesOf(uint32(l))[0].Function == index.None:
			places[l] = nowhere
		case location.Address == 0 && location.Mapping == index.None:
			places[l] = marker
		}
	}
	return places
}

// isBroken is true for a stack that has a single frame in the process, or never gets out of the C library.
// A stray address further out is no sign: whole stacks often end in one, beyond the function that calls main.
func isBroken(stack []uint32, places []place) bool {
	for len(stack) > 0 && places[stack[0]] == kernel {
		stack = stack[1:]
	}
	if len(stack) == 0 || places[stack[0]] != process && places[stack[0]] != cLibrary {
		return false
	}
	leaf := places[stack[0]]
	return !slices.ContainsFunc(stack[1:], func(l uint32) bool { return places[l] >= cLibrary && (leaf != cLibrary || places[l] != cLibrary) })
}
