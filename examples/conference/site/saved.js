// Stars the talks that the visitor has saved.
function showSaved() {
  const saved = JSON.parse(localStorage.getItem('saved') ?? '[]');
  for (const talk of document.querySelectorAll('.agenda [id]')) {
    talk.classList.toggle('saved', saved.includes(talk.id));
  }
}

addEventListener('storage', showSaved);
showSaved();
