//go:build !unix

package bench

import "os"

// peakBytes is unknown: os.ProcessState holds only times here.
func peakBytes(*os.ProcessState) int64 { return 0 }
