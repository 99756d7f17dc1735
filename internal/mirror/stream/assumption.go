package stream

// Assumption is something that the collector takes for true of GitHub, and what came of testing it.
// Its words go into bug reports, so they name nothing that was read.
type Assumption struct {
	Name    string
	Verdict Verdict
	Detail  string
}

// Verdict is the outcome of a test.
type Verdict string

// The outcomes.
const (
	Holds     Verdict = "holds"
	Broken    Verdict = "does not hold"
	NotTested Verdict = "not tested"
)

// Judge sets the outcome of a test that was made.
func (a *Assumption) Judge(holds bool, detail string) {
	a.Verdict, a.Detail = Broken, detail
	if holds {
		a.Verdict = Holds
	}
}
