package document

import "proflens/engine"

// ReportOptions returns what an HTML report says of the document as a whole. Binaries are those that were offered for symbols.
func (d *Document) ReportOptions(binaries []string) engine.ReportOptions {
	options := engine.ReportOptions{Warnings: append([]string{}, d.Warnings()...)}
	if lack := d.MissingSymbols(binaries); lack != "" {
		options.Warnings = append(options.Warnings, lack)
	}
	if d.ComparesTimes() {
		options.Recording, options.Range = d.Shown, d.NewTime
	}
	return options
}
