package limits

// The limits on formats that are converted to pprof.
var (
	Line           = Limit{32 << 20, "bytes in one line"}
	IdleText       = Limit{64 << 20, "bytes of text without a sample"}
	BadLines       = Limit{1_000_000, "unreadable lines"}
	JSONValue      = Limit{64 << 20, "bytes in one JSON value"}
	JSONElements   = Limit{20_000_000, "elements in one JSON array"}
	JSONKeys       = Limit{10_000, "keys in one JSON object"}
	StoredFrames   = Limit{500_000_000, "frames in distinct stacks"}
	GraphRecords   = Limit{8_000_000, "functions, names, lines or calls in a call graph"}
	GraphCosts     = Limit{128_000_000, "costs in a call graph"}
	GraphSteps     = Limit{500_000_000, "steps to estimate the paths of a call graph"}
	MarshalObjects = Limit{32_000_000, "objects in Python's statistics"}
	LegacySize     = Limit{256 << 20, "bytes in a legacy profile"}
	LegacySamples  = Limit{2_000_000, "samples in a legacy profile"}
	JFRChunk       = Limit{512 << 20, "bytes in one JFR chunk"}
	ThreadDumps    = Limit{1_000, "thread dumps in one file"}
	DumpedThreads  = Limit{100_000_000, "thread dumps times their distinct threads and stacks"}
	OTLPAttributes = Limit{4_000_000, "attributes in one OpenTelemetry message"}
	TableCells     = Limit{500_000_000, "cells in the tables of a Firefox profile"}
	XMLNesting     = Limit{10_000, "levels of nesting in XML"}
	OpenSpans      = Limit{10_000, "spans nested in one another"}
	TraceStretch   = Limit{512 << 20, "bytes in one generation of a Go trace"}
	OTLPMessage    = Limit{512 << 20, "bytes in one OpenTelemetry message"}
)

// MarshalElements is above JSONElements, since a Ruby dump lists every frame of every sample in one array.
var MarshalElements = Limit{100_000_000, "elements in one array of a Ruby dump"}
