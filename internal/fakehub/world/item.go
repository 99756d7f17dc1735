package world

import (
	"fmt"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
)

// The states of an item.
const (
	Open   = "OPEN"
	Closed = "CLOSED"
	Merged = "MERGED"
)

// The states of a review.
const (
	Approved         = "APPROVED"
	ChangesRequested = "CHANGES_REQUESTED"
	Commented        = "COMMENTED"
	Dismissed        = "DISMISSED"
	Pending          = "PENDING"
)

// Item is an issue or a pull request.
type Item struct {
	Node
	Repository                     *Repository
	IsPull                         bool
	Number                         int
	Title, Body, State             string
	Author                         *Actor
	Association                    string
	CreatedAt, UpdatedAt, ClosedAt time.Time
	Locked                         bool
	Reactions                      int
	Labels                         []*Label
	Assignees                      []*Actor
	Milestone                      *Milestone
	Comments                       []*Comment
	Events                         []*Event

	// Issues only.
	StateReason string
	Type        *IssueType

	// Pull requests only.
	Draft, CrossRepository             bool
	BaseRef, HeadRef                   string
	Base                               *Commit
	Commits                            []*Commit // oldest first
	Additions, Deletions, ChangedFiles int
	Paths                              []string // of its first files
	ReviewRequests                     []*ReviewRequest
	Reviews                            []*Review
	MergedAt                           time.Time
	MergedBy                           *Actor
	MergeCommit                        *Commit
}

// HeadCommit is a pull request's last commit, or its base while it has none.
func (it *Item) HeadCommit() *Commit {
	if len(it.Commits) == 0 {
		return it.Base
	}
	return it.Commits[len(it.Commits)-1]
}

// Comment is a conversation comment or, when Review is set, an inline comment.
type Comment struct {
	Node
	Item                 *Item
	Author               *Actor
	Association, Body    string
	CreatedAt, UpdatedAt time.Time
	Reactions            int

	Review  *Review
	Path    string
	Line    int // 0 for a comment on outdated code
	ReplyTo *Comment
}

// Review is a pull request review. A pending one has no SubmittedAt.
type Review struct {
	Node
	Item                              *Item
	Author                            *Actor
	Association, State, Body          string
	CreatedAt, UpdatedAt, SubmittedAt time.Time
	Commit                            *Commit
	Comments                          []*Comment
}

// ReviewRequest is an unanswered request to either a user or a team.
type ReviewRequest struct {
	Node
	Item *Item
	User *Actor
	Team *Team
}

// Label is a repository's label.
type Label struct {
	Node
	Name, Color, Description string
}

// Milestone is a repository's milestone.
type Milestone struct {
	Node
	Number                     int
	Title, Description         string
	CreatedAt, DueOn, ClosedAt time.Time
}

// IssueType is a type such as Bug or Task.
type IssueType struct {
	Node
	Name string
}

// Event is a timeline event. Which fields are set depends on Type.
type Event struct {
	Node
	Type      string // the GraphQL type, such as "LabeledEvent"
	Item      *Item
	Actor     *Actor
	CreatedAt time.Time

	Label  *Label
	User   *Actor // the assignee or requested reviewer
	Team   *Team  // the requested reviewer
	Review *Review
	// Previous and Current are titles, base branches or statuses. Current is also a milestone's
	// title or a state reason; a dismissal has the old state and the message.
	Previous, Current       string
	Before, After           *Commit // After is also the commit of a merge, or the one that made a close
	PreviousType, IssueType *IssueType
	From                    *Repository
	Board                   *Board
	// Other is a link's other end, and Incoming tells that it is the link's From.
	// A close has the pull request that made it, or the original of a duplicate.
	Other    *Item
	Incoming bool
}

// Reference is "owner/name#number".
func (it *Item) Reference() string { return fmt.Sprintf("%s#%d", it.Repository.FullName(), it.Number) }

// URL is the item's web address.
func (it *Item) URL() string {
	return fmt.Sprintf("%s%s/%s/%d", WebRoot, it.Repository.FullName(), choose.If(it.IsPull, "pull", "issues"), it.Number)
}

// IsOpen reports whether the item is neither closed nor merged.
func (it *Item) IsOpen() bool { return it.State == Open }
