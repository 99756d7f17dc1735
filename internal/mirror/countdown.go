package mirror

// countdown calls a function once every piece of a job is done. It starts with one piece,
// which stands for the code that adds the others.
type countdown struct {
	left int
	then func()
}

func newCountdown(then func()) *countdown { return &countdown{left: 1, then: then} }

func (c *countdown) add() { c.left++ }

func (c *countdown) done() {
	if c.left--; c.left == 0 {
		c.then()
	}
}
