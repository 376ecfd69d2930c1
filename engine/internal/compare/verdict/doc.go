// Package verdict says whether two sides differ beyond noise, and names the
// functions where the changes enter the call tree. docs/verdict.md has a worked example.
//
// Calibrate (calibration.go) takes the unfiltered sides through these stages. No stage corrects an earlier one.
//
//	assumptions.go  decides what kind of values are compared
//	align.go        matches the sides' functions, so that a refactoring leaves them equal (edges.go, renames.go, sourceorder.go)
//	evidence.go     lists the candidates, and gather.go reads the records (records.go) and adds them up (sums.go)
//	scale.go        estimates how many times as large unchanged code is on the new side (benchmarks.go)
//	noisefit.go     estimates how far unchanged code deviates from that (runspread.go, significance.go)
//	attribute.go    finds the sets of samples that changed together (locate.go), unless their cost only moved (displaced.go)
//	naming.go       picks the function that each is named after
//	findings.go     works out their figures, the change of the rest (total.go) and the breakdown (breakdown.go)
//	sentences.go    puts the result into words
//
// The Calibration that it returns keeps the scale and the noise for use under any filter, and
// marks the rows of tables and the nodes of trees (marks.go). The package tuning has the constants.
//
// # Terms
//
//   - A run is one file of a side. A record is one of its stacks, with a value.
//   - A tally sums up a set of samples on both sides, as a noise.Tally.
//   - The ratio is how many new samples unchanged code has for each base sample. The scale is the same for values.
//   - The nominal scale is the one at which a run, a unit of work or a second costs the same on both sides.
//   - A function is shared if both sides have it, and otherwise one-sided: new or gone.
//   - A candidate is a set of samples that could be a finding, such as a function's cum. Candidates overlap.
//   - A cell is the samples that end in one function, or in several small ones. Cells do not overlap.
//   - A cause is a set of records that changed together, with the candidate that names them.
//   - Cost is rerouted if the same leaf functions are reached through other callers.
//   - Cost slides if it passes between a function's self cost and its callees, as with inlining.
package verdict
