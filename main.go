// Proflens is a desktop viewer for pprof profiles.
package main

import "proflens/app"

func main() { app.Main() }
