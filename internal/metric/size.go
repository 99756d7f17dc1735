package metric

import "fmt"

// sizes are the groups of the dimension size, the smallest first. They say "to" because a spreadsheet reads 10-49 as a date.
var sizes = []string{"0-to-9", "10-to-49", "50-to-249", "250-to-999", "1000-up"}

// fewestLines are where each of sizes begins.
var fewestLines = []int{0, 10, 50, 250, 1000}

// sizeOfPullRequests leaves null a diff that GitHub did not count.
func sizeOfPullRequests(q *Query) string {
	size := "NULL"
	for i, name := range sizes {
		size = fmt.Sprintf(q.SQL.pick, fmt.Sprint("additions + deletions >= ", fewestLines[i]), q.SQL.quote(name), size)
	}
	return lookupIn(size, PullRequests.Name)(q)
}
