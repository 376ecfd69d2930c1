package document

import "proflens/model"

// BuiltIn returns an input whose bytes the program makes itself. Source gives the lines of a file that it names, or nil.
func BuiltIn(title string, generate func() []byte, source func(file string) []string) Input {
	return Input{Kind: builtIn, Path: title, generate: generate, source: source}
}

// IsBuiltIn reports whether the input comes from BuiltIn.
func (in Input) IsBuiltIn() bool { return in.Kind == builtIn }

// withBuiltInSource puts the listings of a built-in input on its own source.
// Its lines are made up, so a file of the same name on disk would be the wrong one.
func (d *Document) withBuiltInSource(listings []model.Listing) []model.Listing {
	if len(d.Plan.New) != 1 || !d.Plan.New[0].IsBuiltIn() {
		return listings
	}
	for i, l := range listings {
		listings[i].Source = model.Source{Lines: d.Plan.New[0].source(l.File)}
		if listings[i].Source.Lines == nil {
			listings[i].Source.Problem = "The sample has source only for its own functions, which start with photos/"
		}
	}
	return listings
}
