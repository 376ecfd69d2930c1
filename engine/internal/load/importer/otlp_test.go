package importer

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
	"github.com/klauspost/compress/zstd"
	common "go.opentelemetry.io/proto/otlp/common/v1"
	otlp "go.opentelemetry.io/proto/otlp/profiles/v1development"
	resource "go.opentelemetry.io/proto/otlp/resource/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"proflens/internal/testinput"
)

func otlpText(s string) *common.AnyValue {
	return &common.AnyValue{Value: &common.AnyValue_StringValue{StringValue: s}}
}

func otlpMessage(samples ...*otlp.Sample) *otlp.ProfilesData {
	return &otlp.ProfilesData{
		ResourceProfiles: []*otlp.ResourceProfiles{{
			Resource: &resource.Resource{Attributes: []*common.KeyValue{{Key: "service.name", Value: otlpText("shop")}, {KeyStrindex: 5, Value: otlpText("any")}}},
			ScopeProfiles: []*otlp.ScopeProfiles{{Profiles: []*otlp.Profile{
				{SampleType: &otlp.ValueType{TypeStrindex: 1, UnitStrindex: 2}, TimeUnixNano: 1000, DurationNano: 500, Samples: samples},
			}}},
		}},
		Dictionary: &otlp.ProfilesDictionary{
			StringTable:   []string{"", "cpu", "ns", "main", "inlined", "thread.name", "/opt/app", "process.executable.build_id.gnu", "size", "By"},
			MappingTable:  []*otlp.Mapping{{}, {MemoryStart: 0x1000, MemoryLimit: 0x2000, FilenameStrindex: 6, AttributeIndices: []int32{1}}},
			FunctionTable: []*otlp.Function{{}, {NameStrindex: 3}, {SystemNameStrindex: 4}},
			LocationTable: []*otlp.Location{{}, {Lines: []*otlp.Line{{FunctionIndex: 2, Line: 9}, {FunctionIndex: 1}}}, {MappingIndex: 1, Address: 0x1200}},
			StackTable:    []*otlp.Stack{{}, {LocationIndices: []int32{1}}, {LocationIndices: []int32{2, 1}}},
			LinkTable:     []*otlp.Link{{}, {TraceId: bytes.Repeat([]byte{1}, 16), SpanId: bytes.Repeat([]byte{2}, 8)}},
			AttributeTable: []*otlp.KeyValueAndUnit{
				{}, {KeyStrindex: 7, Value: otlpText("abcd")}, {KeyStrindex: 5, Value: otlpText("worker-1")},
				{KeyStrindex: 8, UnitStrindex: 9, Value: &common.AnyValue{Value: &common.AnyValue_IntValue{IntValue: 64}}},
			},
		},
	}
}

var otlpSamples = []*otlp.Sample{
	{StackIndex: 1, AttributeIndices: []int32{2}, TimestampsUnixNano: []uint64{1100}},
	{StackIndex: 1, AttributeIndices: []int32{2, 3}, Values: []int64{20, 30}, TimestampsUnixNano: []uint64{1200, 1300}},
	{StackIndex: 2, LinkIndex: 1, Values: []int64{400}},
}

func asProtobuf(m proto.Message) string {
	data, _ := proto.Marshal(m)
	return string(data)
}

func asJSON(m proto.Message) string {
	data, _ := protojson.Marshal(m)
	return string(data) + "\n"
}

func framed(message string) string {
	return string(binary.BigEndian.AppendUint32(nil, uint32(len(message)))) + message
}

func compressed(message string) string {
	w, _ := zstd.NewWriter(nil)
	return string(w.EncodeAll([]byte(message), nil))
}

func TestOpenTelemetryInEveryEncoding(t *testing.T) {
	m := otlpMessage(otlpSamples...)
	wire, text := asProtobuf(m), asJSON(m)
	for name, c := range map[string]struct {
		data    string
		repeats bool
	}{
		"protobuf":         {wire, false},
		"dictionary first": {asProtobuf(&otlp.ProfilesData{Dictionary: m.Dictionary}) + asProtobuf(&otlp.ProfilesData{ResourceProfiles: m.ResourceProfiles}), false},
		"JSON":             {text, true},
		"hexadecimal ids":  {strings.Replace(text, "AgICAgICAgI=", "0202020202020202", 1), true},
		"lengths":          {framed(wire), true},
		"zstd":             {framed(compressed(wire)), true},
		"JSON in zstd":     {framed(compressed(text)), true},
	} {
		t.Run(name, func(t *testing.T) {
			p := load(t, c.data)
			p.wantWarnings()
			p.wantTypes("cpu/nanoseconds")
			p.want("", func(s *profile.Sample) string {
				return fmt.Sprint(stack(s), "|", tag("service.name")(s), "|", tag("thread.name")(s), "|", tag("size")(s), "|", tag("span_id")(s), s.NumLabel["time"])
			}, sums{
				"main+inlined|shop|worker-1||[0]": 1, "main+inlined|shop|worker-1|64 bytes|[100]": 20, "main+inlined|shop|worker-1|64 bytes|[200]": 30,
				"main+inlined;[app]|shop|any||0202020202020202[]": 400,
			})
			if p.Mapping[0].BuildID != "abcd" || p.TimeNanos != 1000 || p.DurationNanos != 500 {
				t.Errorf("got\n%s", p.Profile)
			}
			if !c.repeats {
				wantError(t, strings.NewReader(c.data+c.data), "without their lengths")
				wantError(t, strings.NewReader(c.data[:len(c.data)-3]), "cut off")
				return
			}
			cut := load(t, c.data+c.data+c.data[:len(c.data)/2])
			cut.want("", tag("service.name"), sums{"shop": 2 * 451})
			if len(cut.Warnings) != 1 || !strings.Contains(cut.Warnings[0], "is cut off") {
				t.Errorf("warnings: %q", cut.Warnings)
			}
		})
	}
}

func TestOpenTelemetryTablesWithoutTheirEmptyEntry(t *testing.T) {
	m := otlpMessage(&otlp.Sample{AttributeIndices: []int32{0}, Values: []int64{6}}, &otlp.Sample{StackIndex: 1, Values: []int64{3}})
	d := m.Dictionary
	d.MappingTable, d.FunctionTable = []*otlp.Mapping{{FilenameStrindex: 6}}, d.FunctionTable[1:]
	d.LocationTable = []*otlp.Location{{Lines: []*otlp.Line{{}}}, {Address: 0x1200}}
	d.StackTable = []*otlp.Stack{{LocationIndices: []int32{1, 0}}, {LocationIndices: []int32{0}}}
	d.AttributeTable = d.AttributeTable[2:]
	for _, input := range []string{asProtobuf(m), asJSON(m)} {
		p := load(t, input)
		p.wantWarnings()
		p.want("", stack, sums{"main;[app]": 6, "main": 3})
		p.want("", tag("thread.name"), sums{"worker-1": 6, "any": 3})
	}
	d.LinkTable = d.LinkTable[1:]
	load(t, asJSON(m)).wantWarnings("left out: 2 links to the first entry")
	d.StringTable[0] = "samples"
	wantError(t, strings.NewReader(asJSON(m)), `has "samples" as its first string`)
	loadCorpus(t, "open-faults/producers/otlp-index-zero.json").want("", stack, sums{"serve;encode": 6, "serve": 3})
}

// olderSample has the fields of OTLP 1.8 and 1.9: the values in 2, the attributes in 3 and the link in 4.
func olderSample(values, attributes []byte, link uint64, times ...uint64) *otlp.Sample {
	var fields []byte
	for number, list := range [][]byte{2: values, 3: attributes} {
		if len(list) > 0 {
			fields = protowire.AppendBytes(protowire.AppendTag(fields, protowire.Number(number), protowire.BytesType), list)
		}
	}
	if link > 0 {
		fields = protowire.AppendVarint(protowire.AppendTag(fields, 4, protowire.VarintType), link)
	}
	s := &otlp.Sample{StackIndex: 2, TimestampsUnixNano: times}
	s.ProtoReflect().SetUnknown(fields)
	return s
}

func TestOlderOpenTelemetryIsRefusedByName(t *testing.T) {
	for _, s := range []*otlp.Sample{
		olderSample([]byte{2}, []byte{2}, 0, 1100), olderSample(nil, []byte{2}, 0, 1100), olderSample([]byte{2}, nil, 1, 1100),
		olderSample([]byte{2}, nil, 0), olderSample([]byte{90}, nil, 0, 1100), olderSample([]byte{1, 1}, nil, 0, 1100, 1200), olderSample([]byte{1}, nil, 0, 1100),
	} {
		wantError(t, strings.NewReader(asProtobuf(otlpMessage(s))), "older layout, that of OTLP 1.8 or 1.9")
	}
	withIndices := otlpMessage()
	withIndices.ResourceProfiles[0].ScopeProfiles[0].Profiles[0].ProtoReflect().SetUnknown([]byte("\x1a\x02\x01\x02")) // location_indices
	text := strings.ReplaceAll(asJSON(otlpMessage(otlpSamples...)), " ", "")
	for input, want := range map[string]string{
		asProtobuf(withIndices): "OTLP 1.7 or earlier",
		asProtobuf(&otlp.ProfilesData{ResourceProfiles: withIndices.ResourceProfiles}): "OTLP 1.6 or earlier, or else traces",
		strings.Replace(text, `"samples"`, `"sample"`, 1):                              "OTLP 1.8 or earlier",
		strings.Replace(text, `"sampleType":{`, `"sampleType":[],"x":{`, 1):            "OTLP 1.7 or earlier",
		strings.Replace(text, `"stackIndex":2`, `"stackIndex":3`, 1):                   "stack 3, but there are 3",
		readFile(t, testinput.Path(t, "corpus/otlp/otel-ebpf-k8s.otlp")):               "OTLP 1.8 or 1.9",
	} {
		wantError(t, strings.NewReader(input), want)
	}
	load(t, asProtobuf(otlpMessage(otlpSamples[0]))).want("", tag("thread.name"), sums{"worker-1": 1})
}

func TestRealOpenTelemetryEqualsTheGeneratedTypes(t *testing.T) {
	data := readFile(t, testinput.Path(t, "corpus/otlp/otel-ebpf.pb"))
	var m otlp.ProfilesData
	if err := proto.Unmarshal([]byte(data), &m); err != nil {
		t.Fatal(err)
	}
	d, want := m.Dictionary, map[string]sums{"off_cpu": {}, "samples": {}}
	for _, r := range m.ResourceProfiles {
		pid := r.Resource.Attributes[slices.IndexFunc(r.Resource.Attributes, func(a *common.KeyValue) bool { return a.Key == "process.pid" })]
		for _, p := range r.ScopeProfiles[0].Profiles {
			for _, s := range p.Samples {
				var addresses []uint64
				for _, l := range d.StackTable[s.StackIndex].LocationIndices {
					addresses = append(addresses, d.LocationTable[l].Address)
				}
				for i := range s.TimestampsUnixNano {
					value := int64(1)
					if len(s.Values) > 0 {
						value = s.Values[i]
					}
					want[d.StringTable[p.SampleType.TypeStrindex]][fmt.Sprint(pid.Value.GetIntValue(), addresses)] += value
				}
			}
		}
	}
	p := load(t, data)
	p.wantWarnings()
	for sampleType, byStack := range want {
		p.want(sampleType, func(s *profile.Sample) string {
			var addresses []uint64
			for _, l := range s.Location {
				addresses = append(addresses, l.Address)
			}
			return fmt.Sprint(s.NumLabel["process.pid"][0], addresses)
		}, byStack)
	}
	if !bytes.Equal(loadCorpus(t, "corpus/otlp/otel-ebpf.json").Data, p.Data) {
		t.Error("the JSON gives another profile")
	}
}

func FuzzOpenTelemetry(f *testing.F) {
	m := otlpMessage(otlpSamples...)
	fuzz(f, asProtobuf(m), asJSON(m), framed(asProtobuf(m))+framed(compressed(asJSON(m))))
}
