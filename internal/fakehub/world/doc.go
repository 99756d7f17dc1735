// Package world holds the data of a made-up GitHub. Its methods change the data as GitHub would.
// It knows nothing of requests: package fakehub serves a World, and package sample fills one.
package world
