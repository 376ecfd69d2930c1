package index

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/fixtures"
)

// FuzzDecode holds the decoder against pprof's: what pprof takes, we take and
// read alike, but for the refusals that the manual lists.
func FuzzDecode(f *testing.F) {
	for seed := range uint64(12) {
		data := fixtures.Bytes(fixtures.Random(seed))
		f.Add(data, uint8(seed))
		f.Add(data[:len(data)*int(seed)/12], uint8(0))
	}
	f.Add(fixtures.Bytes(fixtures.Stacks("a;b+c:3 1 k=v n=0:ms\n- 2")), uint8(3))
	f.Fuzz(func(t *testing.T, data []byte, step uint8) {
		x, _, err := decodeInSteps(data, int(step)+1)
		var ours []string
		if err == nil {
			ours = describe(x) // panics on any position that is out of range
		}
		if len(data) > 1<<16 || !isProtobuf(data) {
			return
		}
		p, theirErr := profile.ParseData(data)
		switch {
		case theirErr != nil:
		case err != nil && !mayRefuse(p, err):
			t.Fatalf("pprof reads it, and we say: %v", err)
		case err == nil && !slices.Equal(ours, describeTheirs(p)):
			t.Fatalf("we read\n%q\nand pprof reads\n%q", ours, describeTheirs(p))
		}
	})
}

// isProtobuf keeps compressed and legacy input, which ParseData also takes, out of the comparison.
func isProtobuf(data []byte) bool {
	_, err := profile.ParseUncompressed(data)
	return err == nil
}

func decodeInSteps(data []byte, step int) (*Index, []string, error) {
	d := newDecoder(0)
	for end := 0; end < len(data); {
		end = min(end+step, len(data))
		if err := d.feed(data[:end]); err != nil {
			return nil, nil, err
		}
	}
	return d.finish(data)
}

func mayRefuse(p *profile.Profile, err error) bool {
	for t := range p.SampleType {
		sum := new(big.Int)
		for _, s := range p.Sample {
			sum.Add(sum, new(big.Int).Abs(big.NewInt(s.Value[t])))
		}
		if !sum.IsInt64() {
			return true
		}
	}
	// pprof lets through field 0, overlong numbers, and bad strings in what a later field overrides.
	return len(p.SampleType) == 0 || slices.ContainsFunc([]string{"malformed protobuf", "only zeros", "out of range"},
		func(cause string) bool { return strings.Contains(err.Error(), cause) })
}

func describe(x *Index) (lines []string) {
	for _, t := range x.SampleTypes {
		lines = append(lines, x.String(t.Type)+"/"+x.String(t.Unit))
	}
	lines = append(lines, fmt.Sprint(x.Period, x.DurationNanos, x.String(x.DropFrames), x.String(x.DefaultSampleType), len(x.Comments)))
	for sample := range x.Samples() {
		for _, values := range x.Values {
			lines = append(lines, fmt.Sprint(values[sample]))
		}
		for _, location := range x.Stack(sample) {
			l, file := x.Locations[location], ""
			if l.Mapping != None {
				file = x.String(x.Mappings[l.Mapping].File)
			}
			lines = append(lines, fmt.Sprint(l.Address, file))
			for _, line := range x.LinesOf(location) {
				if line.Function != None {
					f := x.Functions[line.Function]
					lines = append(lines, fmt.Sprint(x.String(f.Name), x.String(f.SystemName), x.String(f.File), line.Line))
				}
			}
		}
		var labels []string
		for _, l := range x.LabelsOf(x.LabelSets[sample]) {
			if l.Unit == TextUnit {
				labels = append(labels, x.String(l.Key)+"="+x.String(StringID(l.Value)))
			} else if l.Unit != 0 || l.Value != 0 {
				labels = append(labels, fmt.Sprint(x.String(l.Key), "#", l.Value))
			}
		}
		lines = append(lines, slices.Sorted(slices.Values(labels))...)
	}
	return lines
}

func describeTheirs(p *profile.Profile) (lines []string) {
	for _, t := range p.SampleType {
		lines = append(lines, t.Type+"/"+t.Unit)
	}
	lines = append(lines, fmt.Sprint(p.Period, p.DurationNanos, p.DropFrames, p.DefaultSampleType, len(p.Comments)))
	for _, s := range p.Sample {
		for _, value := range s.Value {
			lines = append(lines, fmt.Sprint(value))
		}
		for _, l := range s.Location {
			file := ""
			if l.Mapping != nil {
				file = l.Mapping.File
			}
			lines = append(lines, fmt.Sprint(l.Address, file))
			for _, line := range l.Line {
				lines = append(lines, fmt.Sprint(line.Function.Name, line.Function.SystemName, line.Function.Filename, line.Line))
			}
		}
		var labels []string
		for key, values := range s.Label {
			for _, value := range values {
				labels = append(labels, key+"="+value)
			}
		}
		for key, values := range s.NumLabel {
			for _, value := range values {
				labels = append(labels, fmt.Sprint(key, "#", value))
			}
		}
		lines = append(lines, slices.Sorted(slices.Values(labels))...)
	}
	return lines
}
