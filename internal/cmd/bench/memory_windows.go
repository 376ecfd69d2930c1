package main

import "os"

// peakMemory is not known of a finished process on Windows.
func peakMemory(*os.ProcessState) int64 { return 0 }
