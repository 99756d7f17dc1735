package world

// Listing is what a repository shows to someone who comes across it.
type Listing struct {
	Homepage, License string // License is an SPDX id
	Topics            []string
	Languages         []Language        // the largest first
	Files             map[string]string // texts on the default branch, by path
	SymbolicLinks     []string          // those of Files whose text is a link's target
	Watchers          int
	OtherBranches     int
	Contributors      int
	// TooLarge makes REST refuse to list the contributors.
	TooLarge bool
	// Totals, when set, stand in for items and history, which can then only be counted.
	Totals *Totals
	// StarsPerDay is how fast sample data lets the repository gain stars.
	StarsPerDay float64
}

// Language is a language's part of a repository.
type Language struct {
	Name  string
	Bytes int
}

// Totals count what a repository has without holding it.
type Totals struct{ OpenIssues, ClosedIssues, OpenPulls, MergedPulls, Commits int }
