// Package verdict says whether two sides differ beyond noise, and names the
// functions where the changes enter the call tree. docs/verdict.md has a worked example.
//
// Calibrate takes the unfiltered sides through these stages. None repairs an earlier one.
//
//	assumptions.go  what kind of values they are
//	align.go        one vocabulary for both sides, which a refactoring leaves equal (renames.go, sourceorder.go)
//	evidence.go     the records, and the candidates that hold them (records.go)
//	scale.go        how many times as large unchanged code is (benchmarks.go)
//	noisefit.go     how far unchanged code strays from that (runspread.go, significance.go)
//	attribute.go    the sets of samples that changed together (locate.go), unless their cost was only displaced (displaced.go)
//	naming.go       the function that answers for each
//	findings.go     their figures, the rest (total.go) and the breakdown (breakdown.go)
//	sentences.go    the sentences
//
// The Calibration that it returns keeps the scale and the noise for any filter, and
// judges the rows of tables and the nodes of trees (marks.go). The package tuning has the constants.
//
// # Terms
//
//   - A run is one file of a side. A record is one of its stacks, with a value.
//   - A tally is a set of samples on both sides, as a noise.Tally.
//   - The ratio is how many new samples unchanged code has for each base sample. The scale is the same in values.
//   - A candidate is a set of samples that could be a finding, such as a function's cum.
//   - A cell is the samples that end in one function, or in several small ones.
//   - A cause is records that changed together, and the candidate that names them.
package verdict
