"""OnSI's jobs done with other tools. speed.py runs these in the peers' environment: python peers.py JOB ARGUMENTS

Each job imports only what it needs, since the whole process is timed.
"""

import pickle
import sys
import time
from pathlib import Path

import pandas as pd

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def sentences_of(reviews):
    sentences = reviews["text"].str.findall(r"[^.!?\n\s][^.!?\n]*").explode().dropna()
    return reviews.drop(columns="text").join(sentences.rename("quote"), how="inner")


def train_bayes(mentions_file, model_file):
    """Not timed. OnSI's own tags stand in for labels, so both sides have the same features."""
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB

    mentions = pd.read_parquet(mentions_file).head(50_000)
    vectorizer = CountVectorizer(min_df=2)
    counts = vectorizer.fit_transform(mentions["quote"])
    models = [MultinomialNB().fit(counts, labels) for labels in (mentions["feature"], mentions["sentiment"] > 0)]
    Path(model_file).write_bytes(pickle.dumps((vectorizer, *models)))


def tag_bayes(model_file, reviews_file, output):
    vectorizer, features, sentiment = pickle.loads(Path(model_file).read_bytes())
    sentences = sentences_of(pd.read_parquet(reviews_file))
    counts = vectorizer.transform(sentences["quote"])
    chances = features.predict_proba(counts)
    mentions = sentences.assign(
        feature=features.classes_[chances.argmax(axis=1)],
        score=chances.max(axis=1),
        sentiment=2 * sentiment.predict_proba(counts)[:, -1] - 1,
    )
    mentions[mentions["score"] > 0.5].rename_axis("row").reset_index().to_parquet(output)


def download_encoder():
    """Not timed. It also brings BERTopic's files into the disk cache."""
    import bertopic  # noqa: F401
    from sentence_transformers import SentenceTransformer

    SentenceTransformer(ENCODER)


def build_bertopic(reviews_file, column, folder):
    from bertopic import BERTopic

    model = BERTopic(embedding_model=ENCODER).fit(pd.read_csv(reviews_file)[column].dropna().tolist())
    model.save(folder, serialization="safetensors", save_ctfidf=True, save_embedding_model=ENCODER)


def tag_bertopic(folder, reviews_file, sample_size):
    """Print the seconds that `transform` would take on every sentence, from a sample.

    A model saved as safetensors skips UMAP and HDBSCAN, which is BERTopic's fastest way. Start-up, files and
    sentiment are not counted.
    """
    from bertopic import BERTopic

    model, sentences = BERTopic.load(folder), sentences_of(pd.read_parquet(reviews_file))["quote"]
    sample = sentences.sample(min(int(sample_size), len(sentences)), random_state=0).tolist()
    model.transform(sample[:64])
    start = time.perf_counter()
    model.transform(sample)
    print((time.perf_counter() - start) * len(sentences) / len(sample))


if __name__ == "__main__":
    jobs = (train_bayes, tag_bayes, download_encoder, build_bertopic, tag_bertopic)
    {job.__name__: job for job in jobs}[sys.argv[1]](*sys.argv[2:])
