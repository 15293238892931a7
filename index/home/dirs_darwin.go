package home

const userStateDir = "Library/Application Support"
