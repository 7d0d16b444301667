# Print a line for each node of an rpart tree: its number, its rows, its feature, and what goes left.
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1], stringsAsFactors = TRUE, na.strings = "", check.names = FALSE)
leaf <- as.integer(arguments[4])
# A negative cp keeps splits that lower Gini without changing a prediction.
control <- rpart::rpart.control(
  cp = -1, xval = 0, maxcompete = 0, maxsurrogate = 0,
  maxdepth = as.integer(arguments[3]), minbucket = leaf, minsplit = 2 * leaf
)
fit <- rpart::rpart(target ~ ., table, control = control)

split <- 0
for (row in seq_len(nrow(fit$frame))) {
  feature <- as.character(fit$frame$var[row])
  left <- ""
  if (feature == "<leaf>") {
    feature <- ""
  } else {
    split <- split + 1
    kind <- fit$splits[split, "ncat"]
    cut <- fit$splits[split, "index"]
    if (kind > 1) {
      left <- paste(levels(table[[feature]])[fit$csplit[cut, seq_len(kind)] == 1], collapse = "|")
    } else {
      left <- paste0(if (kind < 0) "<" else ">", format(cut, digits = 12))
    }
  }
  cat(paste(arguments[2], rownames(fit$frame)[row], fit$frame$n[row], feature, left, sep = "\t"), "\n", sep = "")
}
