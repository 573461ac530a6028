mod damage;
mod pages;
mod tables;
mod words;
