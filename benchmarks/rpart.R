# Print the milliseconds that rpart needs for one tree, with cross-validation and surrogates off.
arguments <- commandArgs(trailingOnly = TRUE)
kinds <- sapply(read.csv(arguments[1], nrows = 2000, na.strings = ""), function(x) if (is.numeric(x)) "numeric" else NA)
table <- read.csv(arguments[1], stringsAsFactors = TRUE, na.strings = "", colClasses = kinds)
weight <- table$weight
table$weight <- NULL
control <- rpart::rpart.control(
  cp = 0, xval = 0, maxcompete = 0, maxsurrogate = 0, minsplit = 2, minbucket = 1, maxdepth = as.integer(arguments[3])
)
times <- c()
while (length(times) < 25 && (sum(times) < 1 || (length(times) < 2 && sum(times) < 3))) {
  start <- Sys.time()
  rpart::rpart(target ~ ., table, weights = weight, method = arguments[2], control = control)
  times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
}
cat(min(times) * 1000)
