package index

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
)

func number(field protowire.Number, value uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, field, protowire.VarintType), value)
}

func message(field protowire.Number, parts ...[]byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, field, protowire.BytesType), slices.Concat(parts...))
}

// preamble has one sample type, one location, and the key "size" as string 1.
var preamble = slices.Concat(message(fieldString), message(fieldString, []byte("size")), message(fieldSampleType), message(fieldLocation, number(1, 1)))

func sizeLabel(size int) []byte { return message(sampleLabel, number(1, 1), number(3, uint64(size))) }

func TestEachSampleHasItsOwnLabelsWhereverTheyStand(t *testing.T) {
	location, value := number(sampleLocation, 1), number(sampleValue, 7)
	data, want := slices.Clone(preamble), [][]int64{}
	for i := range 1000 { // which is many batches, and a part of one
		a, b := i%7, i%11
		switch i % 4 {
		case 0:
			data, want = append(data, message(fieldSample, location, value)...), append(want, nil)
		case 1:
			data, want = append(data, message(fieldSample, sizeLabel(a), location, value)...), append(want, []int64{int64(a)})
		case 2:
			data, want = append(data, message(fieldSample, location, value, sizeLabel(a), sizeLabel(b))...), append(want, []int64{int64(a), int64(b)})
		default:
			data, want = append(data, message(fieldSample, sizeLabel(a), location, value, sizeLabel(b))...), append(want, []int64{int64(a), int64(b)})
		}
	}
	x, _, err := Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	for sample, sizes := range want {
		var got []int64
		for _, l := range x.LabelsOf(x.LabelSets[sample]) {
			got = append(got, l.Value)
		}
		if !slices.Equal(got, sizes) || len(x.Stack(sample)) != 1 || x.Values[0][sample] != 7 {
			t.Fatalf("sample %d has the sizes %v, want %v, and the stack %v", sample, got, sizes, x.Stack(sample))
		}
	}
	if most := 1 + 7 + 2*7*11; x.Sets() > most {
		t.Errorf("there are %d sets, and at most %d encodings", x.Sets(), most)
	}
}

func TestADamagedLabelIsReportedAtItsOwnRecord(t *testing.T) {
	good := message(fieldSample, number(sampleLocation, 1), number(sampleValue, 7), sizeLabel(1))
	unfinishedNumber := []byte{1 << 3, 0x80}
	damaged := message(fieldSample, number(sampleLocation, 1), number(sampleValue, 7), message(sampleLabel, unfinishedNumber))
	_, _, err := Decode(slices.Concat(preamble, good, damaged, good, good))
	if want := fmt.Sprint("malformed protobuf at byte ", len(preamble)+len(good)); err == nil || !strings.HasSuffix(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}
