// Package verdict says whether two sides differ beyond noise, and names the
// frames where the changes enter the call tree. docs/verdict.md has the method.
//
// Calibrate works once for a sample type, on the unfiltered sides:
//
//  1. It reduces them to a field (field.go, survey.go), in which cost that only
//     moved is the same cost (places.go, renames.go, moves.go) and each benchmark has its own scale (roots.go).
//  2. It finds the ratio and the noise (scale.go, calibrate.go).
//  3. It takes causes out of the field until nothing stands out (test.go,
//     culprit.go), and settles who answers for each (blame.go).
//  4. It turns causes into findings (findings.go), tests the total (total.go),
//     and puts it all into words (words.go).
//
// The Basis that it returns repeats steps 1, 3 and 4 under any filter, and judges
// the nodes of trees and the rows of other tables (judge.go).
//
// # Terms
//
//   - A run is one file of a side. A record is one of its stacks, with a value
//     that stands for one or more samples.
//   - A tally is a set of samples on both sides, as a noise.Tally.
//   - The ratio is how many new samples unchanged code has for each base sample.
//     The scale is the same in values.
//   - The premise is what may be assumed of the ratio before looking at any function.
//   - A suspect is a tally that is large enough to be a finding: the samples that
//     pass through a frame, that end in it, or in which it calls a certain other.
//   - A cell is the samples that end in one function, or in several small ones.
//     Cells do not overlap, so the ratio and the noise are estimated from them.
//   - The field is all the suspects and cells of a comparison.
//   - A member is a record, with the suspects that hold it.
//   - A cause is members that changed together, and the suspect that names them.
//     Once taken, they count in no further test: one cause is one finding.
//   - A reading is one account of a comparison: a ratio, the noise, and the causes.
//   - The basis is what a reading of the whole profiles leaves for later queries.
package verdict
