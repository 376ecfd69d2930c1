package palette

import "proflens/model"

// ownerTones are the colours of the owners. Only the program's is strong. The others differ in
// lightness as well as in hue, so that they stay apart for the colour-blind.
var ownerTones = [...]swatch[model.Owner]{
	{model.Program, 0.80, 0.545, 0.15, 66},
	{model.Dependencies, 0.875, 0.45, 0.065, 140},
	{model.StandardLibrary, 0.825, 0.41, 0.065, 250},
	{model.GarbageCollection, 0.77, 0.51, 0.06, 340},
	{model.Runtime, 0.93, 0.365, 0.015, 250},
	{model.Kernel, 0.67, 0.318, 0.08, 290},
	{model.UnknownOwner, 0.725, 0.27, 0.025, 110},
}

// OfOwner returns the tint of an owner's code. What has no owner, such as a tag, is Neutral.
func OfOwner(owner model.Owner) Tint { return tintAmong(ownerTones[:], firstOwner, owner) }
